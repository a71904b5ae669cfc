"""The edits that a terrain and a set of worlds both take."""

from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Array, Items, instance, integer, integers, material_list, reals

_Result = TypeVar("_Result")
NativeReport = _native.EditReport


def materials_of(material: ArrayLike) -> NDArray[np.uint8]:
    return integers("material", material, np.uint8)


class EditReport:
    """What some edits did. Pass one as `report`, and the call fills it anew.

    Edit `edit[i]`, counted in C order, gave `count[i]` voxels of `material[i]` another material.
    Air is left out. The cells from `chunk_low[j]` up to `chunk_high[j]` are a chunk that changed,
    or a cube of many, in world `chunk_world[j]` of a set.
    """

    def __init__(self) -> None:
        self._fill(NativeReport(), (0,))

    def _fill(self, native: NativeReport, shape: tuple[int, ...]) -> None:
        removed, chunks = native.tables()
        self._shape = shape
        self.edit: NDArray[np.intp] = removed[:, 0].astype(np.intp)
        self.material: NDArray[np.uint8] = removed[:, 1].astype(np.uint8)
        self.count: NDArray[np.int64] = removed[:, 2].astype(np.int64)
        self.chunk_world: NDArray[np.int32] = chunks[:, 0]
        self.chunk_low: NDArray[np.int32] = chunks[:, 1:4]
        self.chunk_high: NDArray[np.int32] = chunks[:, 4:]

    def removed(self, material: int | None = None) -> NDArray[np.int64]:
        """How many voxels each edit removed, of one material or of all, in the edits' shape."""
        rows = ... if material is None else self.material == integer("material", material, 0, 255)
        totals = np.zeros(self._shape, np.int64)
        np.add.at(totals.reshape(-1), self.edit[rows], self.count[rows])
        return totals


class VoxelEdits(Generic[_Result]):
    """Arrays of edits are made in order, so of two for one cell, the later wins.

    With `only`, a material or several, they change just the voxels that have one of those.
    """

    def _where(self) -> Mapping[str, Array]:
        raise NotImplementedError

    def _apply(self, items: Items, only: list[int] | None, report: NativeReport | None) -> _Result:
        raise NotImplementedError

    def _edit(
        self,
        vectors: Mapping[str, Array],
        numbers: Mapping[str, Array],
        only: ArrayLike | None,
        report: EditReport | None,
    ) -> _Result:
        items = Items(vectors, {**numbers, **self._where()})
        chosen = material_list("only", only)
        if report is None:
            return self._apply(items, chosen, None)
        instance("report", report, EditReport)
        native = NativeReport()
        result = self._apply(items, chosen, native)
        report._fill(native, items.shape)
        return result

    def set_cells(
        self,
        cells: ArrayLike,
        material: ArrayLike,
        *,
        only: ArrayLike | None = None,
        report: EditReport | None = None,
    ) -> _Result:
        """Sets one cell, or an array of them."""
        places = {"cell": integers("cells", cells, np.int32, 3)}
        return self._edit(places, {"material": materials_of(material)}, only, report)

    def fill_box(
        self,
        low: ArrayLike,
        high: ArrayLike,
        material: ArrayLike,
        *,
        only: ArrayLike | None = None,
        report: EditReport | None = None,
    ) -> _Result:
        """Fills the cells from `low` up to, and not including, `high`. Arrays fill many."""
        corners = {
            "low": integers("low", low, np.int32, 3),
            "high": integers("high", high, np.int32, 3),
        }
        return self._edit(corners, {"material": materials_of(material)}, only, report)

    def fill_sphere(
        self,
        centre: ArrayLike,
        radius: ArrayLike,
        material: ArrayLike,
        *,
        only: ArrayLike | None = None,
        report: EditReport | None = None,
    ) -> _Result:
        """Fills the voxels whose centres are in a sphere, in world units. Arrays fill many."""
        numbers = {"radius": reals("radius", radius), "material": materials_of(material)}
        return self._edit({"centre": reals("centre", centre, 3)}, numbers, only, report)
