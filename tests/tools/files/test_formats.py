import subprocess
import sys

import pytest

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.files.formats import MAX_BYTES, read_problem, read_text
from tests.tools.files.samples import SAMPLES, XDSL, XML, saved, variables


@pytest.mark.parametrize("extension", SAMPLES)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_capitals_a_byte_order_mark_and_line_ends_change_nothing(tmp_path, extension, newline):
    file = tmp_path / f"OTHER.{extension.upper()}"
    file.write_text(SAMPLES[extension], encoding="utf-8-sig", newline=newline)
    assert read_problem(str(file)) == read_problem(saved(tmp_path, extension))


@pytest.mark.parametrize(("extension", "same_as"), [("yml", "yaml"), ("xmlbif", "xml"), ("bifxml", "xml")])
def test_other_extensions(tmp_path, extension, same_as):
    file = tmp_path / f"other.{extension}"
    file.write_text(SAMPLES[same_as])
    assert read_problem(file).model.variables == variables(tmp_path, "yaml")


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "windows-1252"])
def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path, encoding):
    file = tmp_path / "garden.xdsl"
    file.write_text(XDSL.replace("UTF-8", encoding).replace("The  lawn", "Césped"), encoding=encoding)
    assert read_problem(file).model.variables[2].label == "Césped"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.yaml", b"", "empty"),
        ("a.xml", b" \n", "empty"),
        ("a.bif", b"\xef\xbb\xbf\n", "empty"),
        ("a.yaml", b"# only a comment", "got nothing"),
        ("a.net", b"% only a comment", "no variables"),
        ("a.yaml", "a: 1\ntitle: café".encode("cp1252"), "line 2 is not UTF-8"),
        ("a.json", "{}".encode("utf-16"), "UTF-8"),
        ("a.bif", b"PK\x03\x04\x00\x00", "binary"),
        ("a.xdsl", b"PK\x03\x04\x00\x00", "not valid XML"),
        ("a.xml", b"<?xml version='1.0' encoding='klingon'?><BIF/>", "encoding"),
        ("a.xml", b"<?xml version='1.0' encoding='shift_jis'?><BIF/>", "encoding"),
        ("a.xml", XDSL.encode(), "named .xdsl"),
        ("a.xdsl", XML.encode(), "named .xml"),
        ("a.dne", b"bnet", "extension '.dne'.*yaml"),
        ("a", b"model:", "no extension"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_holds_no_model_is_named(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ProblemError, match=f"{name}: .*{words}"):
        read_problem(tmp_path / name)


@pytest.mark.parametrize("read", [read_problem, read_text])
def test_a_path_that_is_no_readable_file(tmp_path, read):
    with pytest.raises(ProblemError, match="no such file"):
        read(tmp_path / "absent.yaml")
    with pytest.raises(ProblemError, match="folder"):
        read(tmp_path)
    with pytest.raises(ProblemError, match="cannot read"):
        read(tmp_path / ("long" * 100))
    with (tmp_path / "big.yaml").open("wb") as big:
        big.truncate(MAX_BYTES + 1)
    with pytest.raises(TooLarge, match="limit of 10 MB"):
        read(tmp_path / "big.yaml")


def test_reading_a_network_imports_no_heavy_library(tmp_path):
    script = "import sys, causal_tools.files.formats as f; f.read_problem(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, saved(tmp_path, "bif")], text=True).split()
    assert "causal_tools.files.bif" in modules
    assert not {"pgmpy", "yaml", "defusedxml"} & set(modules)
