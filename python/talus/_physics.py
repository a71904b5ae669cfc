"""How bodies move on tile terrain."""

from dataclasses import dataclass, fields
from functools import lru_cache

from talus import _native
from talus._arrays import integer, real

_DEFAULT = _native.default_physics()


@dataclass(frozen=True, kw_only=True)
class PhysicsOptions:
    """Sizes in pixels and speeds in pixels a frame, at 60 frames a second.

    The fields and their defaults are those of the C++ `PhysicsOptions`, by group and name. A value
    out of range raises `ValueError`.
    """

    #: From the centre of a standing body to its side (1 to 15), and to its feet (8 to 128).
    run_width: float = _DEFAULT["run_width"]
    run_height: float = _DEFAULT["run_height"]
    run_acceleration: float = _DEFAULT["run_acceleration"]
    run_friction: float = _DEFAULT["run_friction"]
    run_braking: float = _DEFAULT["run_braking"]
    #: Buttons accelerate up to the first. Slopes can carry a body on, up to the second.
    run_top_speed: float = _DEFAULT["run_top_speed"]
    run_speed_cap: float = _DEFAULT["run_speed_cap"]
    #: The pull down a vertical wall.
    run_slope: float = _DEFAULT["run_slope"]

    #: The size of a body that rolls or jumps.
    roll_width: float = _DEFAULT["roll_width"]
    roll_height: float = _DEFAULT["roll_height"]
    roll_friction: float = _DEFAULT["roll_friction"]
    roll_braking: float = _DEFAULT["roll_braking"]
    roll_start_speed: float = _DEFAULT["roll_start_speed"]
    roll_stop_speed: float = _DEFAULT["roll_stop_speed"]
    roll_slope_up: float = _DEFAULT["roll_slope_up"]
    roll_slope_down: float = _DEFAULT["roll_slope_down"]

    air_gravity: float = _DEFAULT["air_gravity"]
    air_acceleration: float = _DEFAULT["air_acceleration"]
    air_top_speed: float = _DEFAULT["air_top_speed"]
    #: The share of its sideways speed that a body loses each frame, rising slower than the second.
    air_drag: float = _DEFAULT["air_drag"]
    air_drag_below: float = _DEFAULT["air_drag_below"]

    jump_speed: float = _DEFAULT["jump_speed"]
    #: Letting go of the button limits the rise to this speed.
    jump_release_speed: float = _DEFAULT["jump_release_speed"]
    #: A ceiling nearer than this prevents a jump.
    jump_headroom: float = _DEFAULT["jump_headroom"]

    #: A slower body falls off walls and ceilings, and then ignores left and right for some frames.
    slip_speed: float = _DEFAULT["slip_speed"]
    slip_lock_frames: int = int(_DEFAULT["slip_lock_frames"])

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            number = (
                real(field.name, value)
                if field.type is float
                else integer(field.name, value, 0, 255)
            )
            object.__setattr__(self, field.name, number)
        native_physics(self)


@lru_cache(maxsize=16)
def native_physics(physics: PhysicsOptions) -> _native.PhysicsOptions:
    return _native.physics_options(vars(physics), physics.slip_lock_frames)


DEFAULT_PHYSICS = PhysicsOptions()
