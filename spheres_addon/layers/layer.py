"""A layer is one feature of a sphere, whole: its settings, checks, files, fields, parts, dials and legend."""

from abc import ABCMeta
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from ..data.figure.labels import Anchors
from ..data.figure.layout import SizeKey
from ..data.scales import Scale
from ..data.values import Data
from ..errors import SphereError
from ..fields.ground.relief_stack import ReliefStack
from ..files.times import Times
from ..form.declaration import Affects, Declared, Setting, setting, unknown
from ..form.dials import Dial
from ..form.form import Counts, Form
from ..form.traits import Traits
from ..frozen import frozen
from ..mesh.arrays import Floats
from ..part import Part

if TYPE_CHECKING:
    from .site import Site

Source = TypeVar("Source")
Resolver = Callable[[str], Path]

NEEDS_FILE = "a file"
_LONGEST_NAME = 40  # bytes, which leaves room for the sphere's name in that of a part


class Family(Enum):
    GROUND = "Ground"
    SKY = "Sky"
    DATA = "Data"


class Tool(NamedTuple):
    """This record describes a button in a layer's panel."""

    operator: str
    label: str
    icon: Any
    options: Mapping[str, Any] = {}


class _NotesWhatIsGiven(ABCMeta):
    def __call__(cls: Any, **values: Any) -> Any:
        declared = cls.settings()
        cls.check_names(values.keys() - {"followed"})
        values.setdefault(
            "followed", {name: each.default for name, each in declared.items() if name not in values}
        )
        return super().__call__(**values)


@frozen(kw_only=True)
class Layer(Declared, Generic[Source], metaclass=_NotesWhatIsGiven):
    """A kind of layer overrides what it has of these methods. `Source` is what `read` gives.

    A layer depends only on its settings, its files and the ground, so only those make it build again.
    """

    kind: ClassVar[str]  # Files store this, so it never changes.
    label: ClassVar[str]
    icon: ClassVar[Any]  # one of Blender's
    family: ClassVar[Family]
    may_repeat: ClassVar[bool] = True
    works_on_ground: ClassVar[bool] = False  # and so a new layer of an earlier kind goes before it
    suits_any_shape: ClassVar[bool] = False  # even one with straight parts
    all_dials: ClassVar[tuple[Dial, ...]] = ()
    tools: ClassVar[tuple[Tool, ...]] = ()

    name: str = setting("", "Name", "What the layer and its part are called", affects=Affects.NO_CACHE)
    enabled: bool = setting(
        True, "Enabled", "Off, it keeps its settings and adds nothing", affects=Affects.NO_CACHE
    )
    # These settings were not given. Each is here with the value that it follows: a default, or a shared one.
    followed: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.name.isprintable() or self.name.isspace() or len(self.name.encode()) > _LONGEST_NAME:
            raise SphereError(
                f"a layer's name must be one line of at most {_LONGEST_NAME} bytes, not {self.name!r}"
            )

    # Its settings

    @classmethod
    def default_name(cls) -> str:
        return cls.label

    @classmethod
    def check_names(cls, names: Iterable[str]) -> None:
        for name in sorted(set(names) - cls.settings().keys()):
            # A name such as `marker_size` is the short form of the setting that it ends in.
            ending = name.partition("_")[2]
            raise unknown(
                f"{cls.kind} setting", name, cls.settings(), ending if ending in cls.settings() else ""
            )

    def owns(self, name: str) -> bool:
        """Return whether it was given a value of its own for the setting."""
        return name not in self.followed or getattr(self, name) != self.followed[name]

    def changed(self, **values: Any) -> Self:
        """Return it with these values as its own."""
        followed = {name: each for name, each in self.followed.items() if name not in values}
        return replace(self, followed=followed, **values)

    def following(self, values: Mapping[str, Any]) -> Self:
        """Return it with these values, where it has none of its own."""
        new = {
            name: each for name, each in values.items() if not self.owns(name) and getattr(self, name) != each
        }
        return replace(self, followed={**self.followed, **new}, **new) if new else self

    def by_short_names(self, values: Mapping[str, Any]) -> Self:
        """Return it with values that were given through short names."""
        return self.changed(**values)

    def after(self, twins: Sequence[Any]) -> Self:
        """Return it as it must be where these layers of its kind lie before it."""
        return self

    def seed(self, form: Form) -> int | None:
        """Return the seed that it is made from, if it is."""
        return None

    def shown_settings(self, below: Traits) -> list[Setting]:
        """Return the settings that are in use, on layers with these traits."""
        if self.needs == NEEDS_FILE:  # The rest is about what the file holds.
            return [self.settings()["file"]]
        own = (each for name, each in self.settings().items() if name not in Layer.settings())
        return sorted((each for each in own if each.shown(self)), key=lambda each: each.is_rare)

    def columns(self, name: str, resolve: Resolver) -> list[str] | None:
        """Return what its files offer for a setting that names a column, or None if they need none."""
        return None

    # What it does to the sphere. No file is read for these.

    @property
    def needs(self) -> str:
        """Return what it lacks before it can add anything, in words that follow "needs"."""
        return NEEDS_FILE if getattr(self, "file", None) == "" else ""

    def check(self, form: Form) -> None:
        """Refuse settings that are each allowed, but not together, or not on this sphere."""

    def traits(self, below: Traits, form: Form) -> Traits:
        """Return the traits of the layers before it, with its own. The form's are not known yet."""
        return below

    def is_in_body(self, below: Traits) -> bool:
        """Return whether the body's mesh or its bake depends on it."""
        return self.family is Family.GROUND

    def is_ground(self, below: Traits) -> bool:
        """Return whether it moves the ground that overlays lie on."""
        return self.family is Family.GROUND

    def extra_faces(self, form: Form, counts: Counts) -> int:
        """Return how many faces it may add, apart from those that a file decides."""
        return 0

    def dials(self, form: Form, number: int) -> tuple[Dial, ...]:
        """Return those of `all_dials` that apply, where `number` layers of its kind lie before it."""
        return self.all_dials

    def posed(self, dials: Mapping[str, float], number: int) -> Self:
        """Return it with the settings that show these values of its dials."""
        return self

    def notices(self, site: "Site") -> Iterator[str]:
        """Yield what cannot show on this sphere, and why."""
        yield from ()

    # What it adds

    def read(self, site: "Site") -> Source:
        """Read its files. Other methods ask `site.source`, which does this once, when it is needed."""
        return cast(Source, None)

    def raised(self, site: "Site", below: ReliefStack | None) -> ReliefStack | None:
        """Return the relief of the layers before it, with its own."""
        return below

    def face_values(self, site: "Site") -> Data | None:
        """Return the values that the body's faces hold."""
        return None

    def parts(self, site: "Site") -> Iterator[Part]:
        """Yield its own objects. Only building one may read a file."""
        yield from ()

    def properties_for(self, site: "Site", part: Part) -> dict[str, tuple[float, ...]]:
        """Return what any part of the sphere must have for its material."""
        return {}

    @property
    def is_embedded(self) -> bool:
        """Return whether it lies half in the mesh, as a print needs."""
        return False

    def embedded(self) -> Self:
        """Return it as a print needs it."""
        return self

    def for_web(self) -> Self:
        """Return it as light as it can be, with the same look."""
        return self

    @property
    def has_labels(self) -> bool:
        return False

    def anchors(self, site: "Site") -> Anchors | None:
        """Return the places of its labels."""
        return None

    @property
    def has_scale(self) -> bool:
        """Return whether it colours something by its value."""
        return False

    @property
    def has_keys(self) -> bool:
        """Return whether it has colours or sizes that a legend can explain."""
        return False

    @property
    def has_legend(self) -> bool:
        """Return whether the scene shows its keys."""
        return False

    def keys(self, site: "Site") -> Iterator[Scale | SizeKey]:
        yield from ()

    @property
    def is_unlit(self) -> bool:
        """Return whether it has exactly its own colours, in any light."""
        return False

    @property
    def has_steps(self) -> bool:
        """Return whether it follows the timeline."""
        return False

    @property
    def wants_time(self) -> bool:
        """Return whether it is asked for every step in time, or for one."""
        return False

    def times(self, site: "Site") -> Times | None:
        """Return the steps in time that it shows."""
        return None

    @property
    def joins(self) -> bool:
        """Return whether it joins a table to something."""
        return False

    def unmatched(self, site: "Site") -> Mapping[str, list[str]]:
        """Return the names of what found no partner in a join, by their kind."""
        return {}

    def places(self, site: "Site") -> Floats | None:
        """Return the directions of what it shows, which a preview faces."""
        return None


@frozen(kw_only=True)
class Seeded(Layer[Source]):
    """This layer is made from the sphere's seed. A repeated one gets another variation."""

    variation: int = setting(
        0,
        "Variation",
        "Another result from the same seed",
        least=0,
        most=2**31 - 1,
        soft=(0, 100),
        shown=lambda layer: layer.variation,
        is_rare=True,
        affects=Affects.MESH | Affects.BAKE | Affects.CLIMATE,
    )

    def seed(self, form: Form) -> int:
        return (form.seed + 1_000_003 * self.variation) % 2**31

    def by_short_names(self, values: Mapping[str, Any]) -> Self:
        """Return it with values that were given through short names."""
        return self.changed(**values)

    def after(self, twins: Sequence[Any]) -> Self:
        if self.owns("variation") or not twins:
            return self
        return self.changed(variation=max(each.variation for each in twins) + 1)
