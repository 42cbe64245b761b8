import re
import shutil

import pytest
from conftest import REPOSITORY


@pytest.mark.parametrize("page", ["README.md", "docs/guides/python.md"])
def test_the_python_examples_run(page, spoken, tmp_path):
    shutil.copytree(spoken, tmp_path, dirs_exist_ok=True)
    for take, name in enumerate(["interview.wav", "call.wav"]):
        shutil.copy(spoken / f"new/{take}.wav", name)
    blocks = re.findall(r"```python\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102
