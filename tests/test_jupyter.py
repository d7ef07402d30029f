"""The kernel through a real Jupyter client, and the magics through IPython."""

import base64
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    home = tmp_path_factory.mktemp("jupyter")
    subprocess.run(
        [sys.executable, "-m", "minir", "kernel", "install", "--prefix", home], check=True
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(home / "share" / "jupyter"))
        patch.setenv("JUPYTER_RUNTIME_DIR", str(home))
        patch.setenv("IPYTHONDIR", str(home))
        started = {
            name: start_new_kernel(kernel_name=name, cwd=home) for name in ("minir", "python3")
        }
        yield started
    for manager, client in started.values():
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def execute(client, code, on_message=lambda content: None, **settings):
    shown = []

    def hear(message):
        if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            shown.append(message["content"])
            on_message(message["content"])

    reply = client.execute_interactive(code, output_hook=hear, timeout=60, **settings)
    return reply["content"]["status"], shown


def image_size(content):
    return Image.open(io.BytesIO(base64.b64decode(content["data"]["image/png"]))).size


def test_output_tables_plots_and_errors(kernels):
    client = kernels["minir"][1]
    code = "1 + 1; message('m'); data.frame(a = '<b>'); plot(1); abline(h = 1); Mean(1); 2"
    status, (output, message, table, plot, error) = execute(client, code)
    assert status == "error"
    assert (output["text"], message["name"]) == ("[1] 2\n", "stderr")
    assert "<td>&lt;b&gt;</td>" in table["data"]["text/html"]
    assert image_size(plot) == (672, 480) and "<svg" in plot["data"]["image/svg+xml"]
    assert (
        'could not find function "Mean"' in error["traceback"][0]
        and "mean" in error["traceback"][0]
    )
    _, (long, small) = execute(client, "iris; options(repr.plot.width = 5); hist(1:9)")
    assert long["data"]["text/html"].count("<tr>") == 22 and image_size(small) == (480, 480)


def test_an_interrupt_keeps_the_workspace(kernels):
    manager, client = kernels["minir"]

    def interrupt(content):
        if "text" in content:
            manager.interrupt_kernel()

    status, shown = execute(client, "n <- 1; cat('started'); repeat n <- n + 1", interrupt)
    assert (status, shown[-1]["evalue"]) == ("error", "interrupted")
    assert execute(client, "n > 1")[1][0]["text"] == "[1] TRUE\n"


def test_completion_help_and_input(kernels):
    client = kernels["minir"][1]

    def ask(kind, *args):
        return getattr(client, kind)(*args, reply=True, timeout=60)["content"]

    assert ask("complete", "mtcars$mp")["matches"] == ["mpg"]
    assert "formula" in ask("inspect", "x <- lm(y ~ ", 12)["data"]["text/plain"]
    assert [ask("inspect", "mean", 2)["found"], ask("inspect", "zzz", 2)["found"]] == [True, False]
    assert "formula" in execute(client, "?lm")[1][0]["text"]
    for code, status in (("f(1", "incomplete"), ("f(1)", "complete"), ("f)", "invalid")):
        client.is_complete(code)
        assert client.get_shell_msg(timeout=60)["content"]["status"] == status
    answer = {"allow_stdin": True, "stdin_hook": lambda request: client.input("7")}
    assert execute(client, "readline('n? ')", **answer)[1][0]["text"] == '[1] "7"\n'


def test_magics(kernels):
    client = kernels["python3"][1]
    execute(client, "%load_ext minir\nimport pandas as pd\nd = pd.DataFrame({'x': [1, 2, 3]})")
    cell = "%%R -i d -i k=2 -o total,d -w 300 -h 250\n(total <- sum(d$y <- d$x * k))\nplot(d)"
    status, (output, plot) = execute(client, cell)
    assert (status, output["text"], image_size(plot)) == ("ok", "[1] 12\n", (300, 250))
    _, (shown,) = execute(client, "x = 9\nm = %R {max(d$x)}\nprint(total, list(d.y), m)")
    assert shown["text"] == "12 [2, 4, 6] 3\n"
    status, (error,) = execute(client, "%R stop('no')")
    assert (status, error["traceback"]) == ("error", ["Error: no"])


def test_the_example_notebook(kernels):
    notebook = json.loads(
        (Path(__file__).parent.parent / "examples" / "notebook.ipynb").read_text()
    )
    for cell in notebook["cells"]:
        status, shown = execute(kernels["minir"][1], cell["source"])
        assert status == "ok" and shown
