"""The codes and flags of R's serialisation format ("R Internals", section 1.8)."""

SYMBOL, PAIRLIST, CLOSURE, ENVIRONMENT, PROMISE, CALL, SPECIAL, BUILTIN, STRING = range(1, 10)
TEXT, DOTS, BYTE_CODE, POINTER, WEAK_REFERENCE, S4 = 16, 17, 21, 22, 23, 25
ALTREP, CODE_REPEAT, CODE_DEFINITION, PERSISTENT, NOTHING, REFERENCE = 238, 243, 244, 247, 254, 255
MISSING_ARGUMENT, UNBOUND = 251, 252
CODE_CELLS_WITH_ATTRIBUTES = (239, 240)

ARRAYS = {10: "logical", 13: "integer", 14: "double", 15: "complex", 24: "raw"}
LISTS = {19: "list", 20: "expression"}
CELLS = {PAIRLIST: "pairlist", CALL: "language", DOTS: "..."}
#: Environments that every session has, and those that R finds by a name which follows the code.
FIXED_ENVIRONMENTS = {241: "base", 242: "empty", 250: "base namespace", 253: "global"}
NAMED_ENVIRONMENTS = {PERSISTENT: "persistent", 248: "package", 249: "namespace"}

IS_OBJECT, HAS_ATTRIBUTES, HAS_TAG, IS_S4 = 1 << 8, 1 << 9, 1 << 10, 1 << 16
IN_LATIN1, IN_UTF8, IN_ASCII = 1 << 14, 1 << 15, 1 << 18

#: How each kind of array is held in memory.
DTYPES = {"logical": "i4", "integer": "i4", "double": "f8", "complex": "c16", "raw": "u1"}
