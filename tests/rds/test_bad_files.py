"""What cannot be read gets a ReadError, and what can be read is safe to predict with."""

import bz2
import contextlib
import gzip
import lzma
import struct

import numpy as np
import pytest
from hypothesis import settings

import rcompat as rc
from rcompat.conversion import from_r, to_r
from rcompat.declarations import class_of
from rcompat.robject import NULL, RObject, read_file, serialize, unserialize
from tests.rds.both_ways import predictions
from tests.rds.support import SAVED, answers_in, ask, assert_answers_as_r, unpacked
from tests.rds.test_written_models import fitted, new_rows

FOLDER = SAVED / "4.5"
CASES = list(answers_in(FOLDER))
ROUNDS = max(40, settings().max_examples)
LIST, DOUBLES, NOTHING = 19, 14, 254


def serialised(*integers):
    return b"X\n" + struct.pack(f">{3 + len(integers)}i", 2, 0x40500, 0x20300, *integers)


@pytest.fixture
def read_bytes(tmp_path):
    def read(data, **options):
        (path := tmp_path / "file.rds").write_bytes(data)
        return rc.readRDS(path, **options)

    return read


def objects_of(case):
    return read_file(FOLDER / f"{case}.rds").objects[""]


def field(holder, *names):
    for name in names:
        holder = holder.value[holder.names.index(name)]
    return holder


@pytest.mark.parametrize(
    "name, cause",
    [
        ("class", "object of class 'hclust'"),
        ("function", r"no function besselJ"),
        ("contrasts", "contrasts that R did not save"),
        ("code", "object of type 'closure'"),
    ],
)
def test_refusal_names_its_cause(name, cause):
    with pytest.raises(rc.ReadError, match=f"refused_{name}.rds: .*{cause}"):
        rc.readRDS(FOLDER / f"refused_{name}.rds")


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"", "truncated"),
        (b"a,b\n1,2\n", "not a readable .rds file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"A\n2\n263424\n131840\n254\n\n1\n", "more data follows"),
        (gzip.compress(b"RDX3\n" + serialised(NOTHING)), "workspace"),
        (b"\x1f\x8b" + bytes(20), "cannot be unpacked"),
        (serialised(NOTHING, NOTHING), "more data follows"),
        (serialised(99), "unknown type 99"),
        (serialised(0x5FF), "reference leads nowhere"),
        (serialised(DOUBLES, -2), "negative"),
        (serialised(DOUBLES, 10**8), "truncated"),
        (serialised(DOUBLES, -1, 1, 0), "limit of 1,073,741,824 bytes"),
        (serialised(LIST, 10**8), "limit of 1,073,741,824 bytes"),
        (serialised(*[LIST, 1] * 100, NOTHING), "limit of 100 levels"),
        (serialised(*[LIST, 1] * 60_000, NOTHING), "limit of 50,000 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_malformed_file(read_bytes, data, cause):
    with pytest.raises(rc.ReadError, match=cause):
        read_bytes(data)


def test_blank_lines_may_end_a_text_file(read_bytes):
    assert read_bytes(b"A\r\n2\r\n263424\r\n131840\r\n13\r\n1\r\n7\r\n \r\n\r\n") == 7


def test_size_limit_counts_unpacked_bytes(read_bytes):
    data = gzip.compress(serialised(DOUBLES, 10**5) + bytes(8 * 10**5))
    assert len(read_bytes(data, max_bytes=10**6)) == 10**5
    with pytest.raises(rc.ReadError, match="max_bytes"):
        read_bytes(data, max_bytes=10**5)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_truncated_file(read_bytes, pack):
    data = pack(unpacked(FOLDER / "lda.rds"))
    for length in (*range(20, len(data), len(data) // 10), len(data) - 1):
        with pytest.raises(rc.ReadError, match="truncated"):
            read_bytes(data[:length])


def test_absent_file_is_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        rc.readRDS(tmp_path / "absent.rds")


@pytest.mark.parametrize(
    "case, path, value",
    [
        ("forest_classes", ("forest", "treemap"), 1),  # the root as its own child
        ("forest_classes", ("forest", "bestvar"), 6),
        ("forest_classes", ("forest", "ndbigtree"), 2),
        ("forest_classes", ("forest", "nodestatus"), -1),  # a leaf without a class
        ("forest_numbers", ("forest", "leftDaughter"), 1000),
        ("rpart_classes", ("frame", "ncompete"), 1000),
        ("rpart_classes", ("frame", "yval"), 4),
        ("rpart_classes", ("where",), 1000),
        ("rpart_classes", ("csplit",), 9),
        ("svm_classes", ("nSV",), 1000),
        ("svm_classes", ("labels",), 4),
        ("glm_binomial", ("qr", "pivot"), 2),
        ("glm_binomial", ("rank",), 1000),
        ("nnet_xy", ("n",), 1000),
    ],
)
def test_index_that_would_mislead_a_kernel(case, path, value):
    saved = objects_of(case)
    field(saved, *path).value[0] = value
    with pytest.raises(rc.RCompatError, match=r"damaged|weights"):
        from_r(saved)


def test_sparse_support_vectors_are_checked():
    """SparseM is not among the packages at hand, so its slots are filled in here."""
    saved = objects_of("svm_numbers")
    dense, sparse = field(saved, "SV"), RObject("S4")
    rows, width = dense.shape
    sparse.attributes = {
        "ra": RObject("double", dense.value.reshape(width, rows).T.ravel()),
        "ja": RObject("integer", np.tile(np.arange(1, width + 1), rows)),
        "ia": RObject("integer", np.arange(rows + 1) * width + 1),
        "dimension": RObject("integer", np.array([rows, width])),
    }
    saved.value[saved.names.index("SV")], field(saved, "sparse").value[0] = sparse, 1
    assert_answers_as_r(from_r(saved), FOLDER, "svm_numbers")
    sparse.attributes["ja"].value[0] = width + 1
    with pytest.raises(rc.ReadError, match="'ja'"):
        from_r(saved)


def use(fit, case):
    if not hasattr(fit, "predict"):  # without its class, a model is a plain list
        return
    for question in answers_in(FOLDER).get(case, {}).keys() & {"predict", "posterior", "errors"}:
        with contextlib.suppress(rc.RCompatError):
            ask(fit, FOLDER, case, question)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", [*CASES, "values"])
def test_fuzzed_bytes(read_bytes, case):
    original, random = unpacked(FOLDER / f"{case}.rds"), np.random.default_rng(1)
    for _ in range(ROUNDS if len(original) < 20_000 else ROUNDS // 10):
        data = bytearray(original)
        data[random.integers(len(data))] = random.choice([0, 1, 2, 13, 16, 19, 127, 128, 254, 255])
        with contextlib.suppress(rc.ReadError):
            use(read_bytes(data), case)


def slots_in(holder):
    """Every place that holds a part or an attribute, as (container, key)."""
    slots = [(holder.attributes, name) for name in holder.attributes]
    if holder.kind in ("list", "language"):
        slots += [(holder.value, position) for position in range(holder.length)]
    return slots + [slot for container, key in slots for slot in slots_in(container[key])]


def damaged(part, other, random):
    """Nothing, another part of the model, or this part with a cell dropped or changed."""
    kind = random.integers(4)
    if kind < 2 or not part.length or part.kind == "language":
        return NULL if kind == 0 else other
    copy = RObject(part.kind, part.value[1:] if kind == 2 else part.value.copy())
    copy.attributes = part.attributes
    if kind == 3 and part.kind in ("logical", "integer", "double"):
        extremes = [np.nan, np.inf, 1e300] if part.kind == "double" else [-(2**31), 2**31 - 1]
        copy.value[random.integers(part.length)] = random.choice([-1, 0, 1, 2, 99, *extremes])
    return copy


def fuzzed(saved):
    """What is read of the object, each time with one part damaged."""
    slots, random = slots_in(saved), np.random.default_rng(1)
    leaves = [container[key] for container, key in slots if not slots_in(container[key])]
    for position in random.integers(len(slots), size=ROUNDS):
        container, key = slots[position]
        sound = container[key]
        container[key] = damaged(sound, leaves[random.integers(len(leaves))], random)
        with contextlib.suppress(rc.RCompatError):
            yield from_r(saved)
        container[key] = sound


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", [*CASES, "values"])
def test_fuzzed_fields(case):
    for fit in fuzzed(objects_of(case)):
        use(fit, case)


def use_in_every_way(fit, new):
    if class_of(fit):
        for action in (str, lambda fit: predictions(fit, new), lambda fit: predictions(fit, None)):
            with contextlib.suppress(rc.RCompatError):
                action(fit)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", ["gbm_folds", "gbm_xy", "ksvm_numbered", "som", "tune"])
def test_fuzzed_fields_of_written_models(case):
    for fit in fuzzed(unserialize(serialize(to_r(fitted(case))))):
        use_in_every_way(fit, new_rows(case))
