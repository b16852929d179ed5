from ._compare._comparison import Comparison as Comparison
from ._compare._run import assert_parity as assert_parity
from ._compare._run import compare as compare
from ._errors import InputError as InputError
from ._errors import ParityError as ParityError
from ._errors import RUnavailableError as RUnavailableError
from ._errors import RWorkerError as RWorkerError
