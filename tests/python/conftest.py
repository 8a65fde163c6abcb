import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    return lambda *words: subprocess.run([os.environ["WELKIN"], *words], capture_output=True,
                                         text=True)
