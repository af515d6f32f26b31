import subprocess

from program import BUILD, ROOT


def test_a_c_program_embeds_the_host(tmp_path):
    headers = [f"-I{ROOT / folder / 'include'}" for folder in ("sdk", "framework")]
    library = [f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-lmoot"]
    strict = ["-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    source, program = ROOT / "tests/python/c_api.c", tmp_path / "program"
    subprocess.run(["cc", *strict, *headers, source, *library, "-o", program], check=True)
    assert subprocess.check_output([program], text=True).splitlines() == [
        "0.75 0.25 0.125 0.875",
        "failure 1: the rows have 2 columns, but the model reads 1",
    ]
