"""Built last, and only if all else built, with the hash of the sources that went in."""

from cython.cimports.solver.kernels.native import KERNELS_HASH


def built_from() -> str:
    return f"{KERNELS_HASH:016x}"
