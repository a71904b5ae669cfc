"""Neighbours, separation, routes, and bodies that come and go."""

import pickle

import numpy as np
import pytest
import talus
from talus import RouteStatus

PERSON = talus.Capsule(0.3, 0.6)


def test_neighbours_are_those_of_a_table_of_distances(rng):
    bodies = talus.VoxelBodies(PERSON, rng.uniform(-9, 9, (300, 3)))
    found = talus.Neighbours(bodies).find_near(
        bodies.position, 3, capacity=4, ignore=np.arange(300)
    )
    distances = np.linalg.norm(bodies.position[:, None] - bodies.position, axis=2)
    assert np.array_equal(found.count, np.minimum((distances <= 3).sum(axis=1) - 1, 4))
    assert np.array_equal(found.body[found.filled], distances.argsort()[:, 1:5][found.filled])


def test_a_ray_meets_a_capsule_that_stands_along_the_up_axis():
    bodies = talus.VoxelBodies(PERSON, [(0, 0, 0), (5, 0, 0)])
    for up, body in ("y", talus.NO_BODY), ("z", 1):
        hits = talus.Neighbours(bodies, up=up).cast_rays((0, 0, 0.5), (10, 0, 0), ignore=0)
        assert hits.body == body
    assert hits.t == pytest.approx(0.47)


def test_a_crowd_keeps_apart_and_leaves_by_a_door_once_there_is_one(floor, rng):
    floor[0, 0:3, -64:64] = 1
    field = talus.RouteField(floor, PERSON, (6, 0, 0))
    bodies = talus.VoxelBodies(PERSON, rng.uniform((-12, 0.9, -6), (-2, 0.9, 6), (60, 3)))
    assert np.all(field.headings(bodies.position).status == RouteStatus.NO_ROUTE)
    assert field.route_from(bodies.position[0]) is None
    field.update(floor.fill_box((0, 0, 0), (1, 2, 2), 0), None)
    assert field.route_from((-4.5, 0.9, 0.5)).length == pytest.approx(11, abs=1)
    for step in range(4000):
        headings = field.headings(bodies.position)
        bodies.velocity[:, ::2] = 1.4 * headings.direction[:, ::2]
        neighbours = talus.Neighbours(bodies)
        assert step < 30 or neighbours.find_near(bodies.position, 0.5).count.max(initial=1) == 1
        floor.step(bodies, carry=neighbours.separate(bodies.velocity))
        bodies.remove(bodies.ids[headings.distance < 1])
    assert len(bodies) == 0


def test_routes_weigh_materials_and_refuse_a_goal_in_the_sky(floor):
    floor[-64:64, -1, 2:4] = 9
    field = talus.RouteField(floor, PERSON, (0.5, 0, 0.5), costs={9: 5})
    assert field.headings((0.5, 0.9, 6.5)).distance == 14
    with pytest.raises(talus.Error, match="standing room"):
        field.set_goals([(0, 0, 0), (0, 50, 0)])
    assert field.headings((0.5, 0.9, 0.5)).status == RouteStatus.ARRIVED


def test_ids_and_sizes_follow_bodies_that_come_and_go():
    bodies = talus.VoxelBodies(talus.Sphere(1), np.eye(3))
    bodies.remove([1, 2])
    assert bodies.add([(7, 7, 7), (8, 8, 8)], shape=talus.Sphere([2, 3])).tolist() == [3, 4]
    bodies = pickle.loads(pickle.dumps(bodies))
    bodies.remove(3)
    assert bodies.ids.tolist() == [0, 4] and bodies.shape.radius.tolist() == [1, 3]
    assert bodies.position[bodies.index_of(4)].tolist() == [8, 8, 8]
    with pytest.raises(KeyError):
        bodies.remove([0, 3])
    with pytest.raises(ValueError, match="shape"):
        bodies.add((0, 0, 0))
    assert bodies.add((0, 0, 0), shape=PERSON).tolist() == [5]


def test_a_body_keeps_its_colour_and_a_cut_opens_a_roof(floor):
    def picture(bodies, **options):
        return floor.render(
            bodies, width=40, height=30, samples=1, eye=(0, 9, 4), target=(0, 0, 0), **options
        )

    bodies = talus.VoxelBodies(PERSON, [(50, 0.9, 50), (0, 0.9, 0)])
    before = picture(bodies)
    bodies.remove(0)
    assert np.array_equal(picture(bodies), before)
    floor[-9:9, 3, -9:9] = 1
    assert np.array_equal(picture(bodies, cut=2), before)
    assert not np.array_equal(picture(bodies), before)
