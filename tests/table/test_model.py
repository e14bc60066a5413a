import pytest

from table.checks.charms import Charms


def test_a_copy_with_a_misspelt_field_is_refused():
    with pytest.raises(TypeError, match="Charms has no field tabel"):
        Charms().but(tabel=6)
