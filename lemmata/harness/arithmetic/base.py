"""What an arithmetic must provide.

Numbers and truths are NumPy arrays whose last axis runs over cases (lanes). Sums, products and
indexing are NumPy's own; only the primitives below differ between arithmetics.

In the batch and exact arithmetics a truth is a *margin*: positive if true, negative if false,
0 if undefined, and of size TINY if it rests on a tie.
"""

from abc import ABC, abstractmethod
from functools import reduce
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Relation: TypeAlias = Literal["<", "<=", "=="]

TIE = 1e-11  # Floats this close, relatively, are taken to be equal until checked exactly.
TINY = 1e-30


class NeedsOneCase(BaseException):
    """The predicate asked for one concrete value, which a batch of cases does not have.

    Not an Exception, so that a predicate's own `except Exception` cannot swallow it.
    """


class Arithmetic(ABC):
    cost: float
    """Work per element of a result."""

    @abstractmethod
    def constant(self, plain: Array) -> Array:
        """Plain Python or NumPy numbers, or exact scalars, in this arithmetic."""

    @abstractmethod
    def truth(self, margins: Array) -> Array:
        """Truths that are already decided, in this arithmetic."""

    @abstractmethod
    def compare(self, relation: Relation, a: Array, b: Array, scale: Array | None) -> Array:
        """`a relation b`. The margin is relative to `scale`, by default |a| + |b|."""

    @abstractmethod
    def negate(self, p: Array) -> Array: ...

    @abstractmethod
    def both(self, p: Array, q: Array) -> Array: ...

    @abstractmethod
    def select(self, p: Array, a: Array, b: Array) -> Array: ...

    @abstractmethod
    def divide(self, a: Array, b: Array) -> Array: ...

    @abstractmethod
    def sqrt(self, a: Array) -> Array: ...

    @abstractmethod
    def log(self, a: Array) -> Array: ...

    @abstractmethod
    def exp(self, a: Array) -> Array: ...

    @abstractmethod
    def eigenvalues(self, matrix: Array) -> Array: ...

    @abstractmethod
    def eigenvector(self, matrix: Array, index: int) -> Array:
        """A positive multiple of the first non-zero column of the eigenspace's projector."""

    @abstractmethod
    def at_least(self, k: int, ps: Array) -> Array:
        """At least k truths hold along the first axis, for 1 <= k <= len(ps)."""

    def concrete(self, data: Array) -> Array:
        """The data as the exact arithmetic would hold it, for Python to act on."""
        raise NeedsOneCase

    def require(self, p: Array) -> None:  # noqa: B027
        """Where these truths do not all hold, the exact arithmetic would raise an error."""

    def is_zero(self, a: Array) -> bool:
        """Whether this is plainly the constant 0. It only chooses the scale of a margin."""
        return a.size == 1 and not a.item()

    def holds_nowhere(self, p: Array) -> bool:
        return not (p > 0).any()

    def conjoin(self, ps: Array) -> Array:
        return reduce(self.both, ps)

    def lesser(self, a: Array, b: Array) -> Array:
        return self.select(self.compare("<=", a, b, None), a, b)

    def greater(self, a: Array, b: Array) -> Array:
        return self.select(self.compare("<=", a, b, None), b, a)

    def absolute(self, a: Array) -> Array:
        return self.greater(a, -a)

    def square(self, a: Array) -> Array:
        square: Array = a * a
        return square

    def matmul(self, a: Array, b: Array) -> Array:
        """The product of two matrices, or of two stacks of them."""
        product: Array = (a[..., :, :, None, :] * b[..., None, :, :, :]).sum(axis=-3)
        return product
