"""Nothing crashes or hangs the interpreter. Each case has one of its own, in case it does."""

import pytest

BUSY = """
def keep(work):
    def loop():
        while True:
            work()
    threading.Thread(target=loop, daemon=True).start()

rng = np.random.default_rng(1)
origin, motion = rng.uniform(-30, 30, (2, 30_000, 3))
"""


def test_other_threads_run_during_a_call(script):
    assert (
        script("""
        terrain = talus.VoxelTerrain.building()
        sys.setswitchinterval(1000)  # Now only a call that lets go of the GIL hands it over.
        finished = []
        def work():
            terrain.render(width=320, height=240)
            finished.append(True)
        thread = threading.Thread(target=work)
        thread.start()
        print(not finished)
    """)
        == "True"
    )


def test_a_query_sees_an_edit_whole_or_not_at_all(script):
    assert (
        script("""
        terrain, level = talus.VoxelTerrain(), talus.TileMap()
        def edit(material):
            centres = [(0, 0, 0), (0, 0, 0), (material * 9000, 0, 0)]
            terrain.fill_sphere(centres, 40, [0, material, 1])
            level.fill_box((-60, -60), (60, 60), talus.Tile.full(material=material))
        edit(1)
        def keep_editing():
            for turn in range(60):
                edit(1 + turn % 2)
        origin = np.random.default_rng(1).uniform(50, 60, (30_000, 3))
        seen = set(), set()
        def keep_asking():
            while editor.is_alive():
                answers = terrain.cast_rays(origin, -origin), level.cast_rays(origin[:, :2], (1, 1))
                for materials, hits in zip(seen, answers):
                    [material] = np.unique(hits.material).tolist()
                    materials.add(material)
        editor = threading.Thread(target=keep_editing)
        editor.start()
        threading.Thread(target=keep_asking).start()
        keep_asking()
        print(*map(sorted, seen))
    """)
        == "[1, 2] [1, 2]"
    )


def test_arrays_may_be_scribbled_on_during_a_call(script):
    script(
        BUSY
        + """
terrain, level = talus.VoxelTerrain.building(), talus.TileMap.loops()
origin, motion = np.asfortranarray(origin), np.asfortranarray(motion, np.float32)
walkers = talus.VoxelBodies(talus.Capsule(0.3, 0.6), origin, motion, copy=False)
runners = talus.TileBodies(origin[:, :2] * 30)
def scribble():
    for value in (np.nan, 3e38, -np.inf, 2.0):
        for array in (origin, motion, runners.position, runners.velocity):
            array[::7] = value
        runners.layer[::5] = runners.stance[::3] = 0 if value == 2 else 255
keep(scribble)
keep(lambda: level.step(runners))
for _ in range(15):
    terrain.step(walkers)
    terrain.cast_rays(origin, motion)
    terrain.cast_shapes(walkers.shape, origin, motion)
    terrain.find_contacts(walkers.shape, origin[:3000])
    level.step(runners)
    level.cast_rays(runners.position, runners.velocity, layer=runners.layer)
    level.cast_sensors(runners.position, runners.stance, layer=runners.layer)
"""
    )


def test_an_object_that_was_never_initialized_only_raises(script):
    assert (
        script("""
        import copy, pickle
        from talus import _native
        kinds = [each for module in (talus, _native) for each in vars(module).values()
                 if isinstance(each, type) and not issubclass(each, (int, tuple, dict))]
        bare = [kind.__new__(kind) for kind in kinds if kind.__module__.startswith("talus")]
        whole = [talus.VoxelTerrain(), talus.TileMap()]
        whole += [each._native for each in whole]
        raised = 0
        for owner in bare + whole:
            calls = [(repr, owner), (copy.copy, owner), (pickle.dumps, owner, 0)]
            for name in dir(owner):
                if name[0] != "_" and name not in ("hills", "loops", "render"):
                    use = lambda *arguments, name=name: getattr(owner, name)(*arguments)
                    calls += [(use,), *((use, each) for each in bare)]
            for call, *arguments in calls:
                try:
                    call(*arguments)
                except Exception:
                    raised += 1
        print(raised > 1000)
    """)
        == "True"
    )


def test_terrain_may_be_replaced_under_a_query(script):
    script(
        BUSY
        + """
terrain = talus.VoxelTerrain.building()
keep(lambda: terrain.cast_rays(origin, motion))
for _ in range(100):
    terrain.__init__()
    terrain.fill_sphere((0, 0, 0), 9, 1)
"""
    )


def test_a_fill_that_uses_its_own_terrain_raises(script):
    assert "inside its own fill" in script("""
        terrain = talus.VoxelTerrain.streamed(lambda corner: terrain[0, 0, 0])
        try:
            terrain.preload((0, 0, 0), (200, 32, 200))
        except RuntimeError as error:
            print(error)
    """)


def test_a_fill_that_waits_for_a_thread_using_its_terrain_raises(script):
    assert "must not wait" in script("""
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor()
        terrain = talus.VoxelTerrain.streamed(lambda _: pool.submit(terrain.solid_count).result())
        try:
            terrain[0, 0, 0]
        except RuntimeError as error:
            print(error)
    """)


def test_running_out_of_stack_raises(script):
    printed = script("""
        def cast(terrain):
            try:
                terrain.cast_rays((1, 1, 1), (1, 1, 1))
            except RuntimeError as error:
                print(error)
        def fill_without_end(corner):
            talus.VoxelTerrain.streamed(fill_without_end).cast_rays((1, 1, 1), (1, 1, 1))
        sys.setrecursionlimit(10**6)
        for size, terrain in [
            (1 << 16, talus.VoxelTerrain()),
            (1 << 20, talus.VoxelTerrain.streamed(fill_without_end)),
        ]:
            threading.stack_size(size)
            thread = threading.Thread(target=cast, args=[terrain])
            thread.start()
            thread.join()
    """)
    assert printed.count("512 KiB of stack") == 2


@pytest.mark.parametrize(
    "ask", ["terrain[1, 1, 1]", "ThreadPoolExecutor().submit(lambda: terrain[1, 1, 1]).result()"]
)
def test_a_signal_handler_can_use_terrain_that_its_thread_waits_for(script, ask):
    assert (
        script(f"""
        import signal
        from concurrent.futures import ThreadPoolExecutor
        filling, proceed = threading.Event(), threading.Event()
        terrain = talus.VoxelTerrain.streamed(lambda _: filling.set() or 9 * proceed.wait())
        threading.Thread(target=lambda: terrain[0, 0, 0]).start()
        filling.wait()
        signal.signal(signal.SIGALRM, lambda *_: print(proceed.set() or {ask}, end=" "))
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        print(terrain[2, 2, 2])
    """)
        == "9 9"
    )


def test_long_queries_that_overlap_do_not_keep_an_edit_out(script):
    script(
        BUSY
        + """
talus.set_threads(1)
terrain, rendered = talus.VoxelTerrain.building(), threading.Semaphore(0)
def render():
    terrain.render(width=160, height=120)
    rendered.release()
for _ in range(4):
    keep(render)
for _ in range(4):
    rendered.acquire()
terrain.set_cells((0, 0, 0), 9)
"""
    )


def test_a_forked_child_can_use_terrain_that_other_threads_were_reading(script):
    assert (
        script(
            BUSY
            + """
terrain = talus.VoxelTerrain.building()
expected = terrain.cast_rays(origin, motion).t
keep(lambda: terrain.cast_rays(origin, motion))
statuses = set()
for _ in range(10):
    if os.fork() == 0:
        terrain.set_cells((900, 0, 0), 1)
        same = (terrain.cast_rays(origin, motion).t == expected).all()
        sys.exit(0 if same and talus.get_threads() == 1 else 1)
    statuses.add(os.wait()[1])
print(statuses)
"""
        )
        == "{0}"
    )


def test_a_forked_child_refuses_terrain_that_was_being_changed(script):
    assert "forked while" in script("""
        filling, proceed = threading.Event(), threading.Event()
        terrain = talus.VoxelTerrain.streamed(lambda _: filling.set() or proceed.wait())
        threading.Thread(target=lambda: terrain[0, 0, 0]).start()
        filling.wait()
        if os.fork() == 0:
            try:
                terrain.solid_count()
            except RuntimeError as error:
                print(error, flush=True)
            os._exit(0)
        proceed.set()
        os.wait()
    """)


def test_a_child_forked_inside_a_fill_does_not_hang(script):
    script("""
        def fill(corner):
            if corner == (0, 0, 0):
                if os.fork() == 0:
                    os.close(2)
                else:
                    os.wait()
            return 1
        talus.VoxelTerrain.streamed(fill).preload((0, 0, 0), (200, 32, 200))
    """)


@pytest.mark.parametrize(
    "terrain",
    [
        "talus.VoxelTerrain.building()",
        "talus.VoxelTerrain.streamed(lambda _: sum(range(9999)) % 2, memory_budget=1)",
    ],
)
def test_the_interpreter_exits_while_threads_are_in_calls(script, terrain):
    script(
        BUSY
        + f"""
terrain = {terrain}
for _ in range(3):
    keep(lambda: terrain.cast_rays(origin[:2000] + rng.uniform(0, 999), motion[:2000]))
time.sleep(0.2)
"""
    )
