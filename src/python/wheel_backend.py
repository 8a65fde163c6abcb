"""Builds the wheel for pip (PEP 517). It holds the package, and the library inside that."""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(welkin VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"welkin-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: welkin
Version: {VERSION}
Summary: An offline sky renderer
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
"""


def _install(scratch: Path) -> Path:
    """Returns the package's folder."""
    build, prefix = scratch / "build", scratch / "prefix"
    subprocess.run(["cmake", "-S", ROOT, "-B", build, "-G", "Ninja", "-DWELKIN_TESTS=OFF",
                    f"-DPython_EXECUTABLE={sys.executable}", "-DWELKIN_PYTHON_DIR=site",
                    "-DCMAKE_INSTALL_LIBDIR=site/welkin/lib",
                    f"-DCMAKE_INSTALL_PREFIX={prefix}"], check=True)
    if not (build / "python").exists():
        raise SystemExit("pybind11 or Python's headers were not found: run scripts/setup python")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
    subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)
    subprocess.run(["cmake", "--install", build, "--strip"], check=True)
    package = prefix / "site" / "welkin"
    shutil.rmtree(package / "lib" / "cmake")
    return package


def _record_line(path: Path, name: str) -> str:
    data = path.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: Optional[str] = None) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    with tempfile.TemporaryDirectory() as scratch:
        site = _install(Path(scratch)).parent
        info = site / f"{NAME}.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(METADATA)
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: welkin\nRoot-Is-Purelib: false\nTag: {tag}\n")
        shutil.copy(ROOT / "LICENSE", info)
        files = {path: path.relative_to(site).as_posix() for path in sorted(site.rglob("*"))
                 if path.is_file() and not path.is_symlink()}
        with zipfile.ZipFile(Path(wheel_directory, f"{NAME}-{tag}.whl"), "w", zipfile.ZIP_DEFLATED,
                             strict_timestamps=False) as wheel:
            for path, name in files.items():
                wheel.write(path, name)
            record = "".join(_record_line(path, name) for path, name in files.items())
            wheel.writestr(f"{info.name}/RECORD", f"{record}{info.name}/RECORD,,\n")
    return f"{NAME}-{tag}.whl"


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(
            Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in ("CMakeLists.txt", "LICENSE", "README.md", "docs", "include", "pyproject.toml",
                     "scenes", "scripts", "src"):
            archive.add(ROOT / name, f"{NAME}/{name}")
        Path(scratch, "PKG-INFO").write_text(METADATA)
        archive.add(Path(scratch, "PKG-INFO"), f"{NAME}/PKG-INFO")
    return f"{NAME}.tar.gz"
