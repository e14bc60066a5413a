import pytest

from training.render.glyphs import load_glyphs


@pytest.fixture(scope="session")
def glyphs(tmp_path_factory):
    return load_glyphs(tmp_path_factory.mktemp("glyphs"), held_out=True)
