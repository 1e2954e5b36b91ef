"""Real models under llama.cpp and Ollama on loopback, set up on first use in a cache folder outside the checkout.

As a process, `real_model.py [--ollama] [--embeddings] COMMAND...` runs a command with the servers up, and with a
private config and state that use them. STET_TEST_MODEL names another chat model: a GGUF file, or a Hugging Face
repository that to_gguf.py can convert. STET_TEST_THREADS sets the servers' threads.
"""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from functools import cached_property
from itertools import takewhile
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stet" / "test-model"
CHAT = os.environ.get("STET_TEST_MODEL", "HuggingFaceTB/SmolLM2-360M-Instruct")
EMBEDDING = "sentence-transformers/all-MiniLM-L6-v2"
WINDOW = 8192
PATIENCE = {"timeout": "15m", "stallTimeout": "15m"}
CAN_USE_TOOLS = "SmolLM3" in CHAT
TEMPLATE_WITHOUT_TOOLS = """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


def installed(name, package, folder):
    program = CACHE / folder / "bin" / name
    if not program.exists() and (found := shutil.which(name)):
        return found
    if not program.exists():
        if not shutil.which("micromamba"):
            sys.exit(f"Install {name}, or micromamba, which will fetch it from conda-forge.")
        print(f"Installing {package} from conda-forge in {CACHE}", file=sys.stderr)
        create = ["micromamba", "create", "-qy", "-p", CACHE / folder, "-c", "conda-forge", f"{package}=*=cpu*"]
        subprocess.run(create, check=True)
    return program


def weights(name):
    path = Path(name) if name.endswith(".gguf") else CACHE / f"{Path(name).name}.gguf"
    if not path.exists():
        print(f"Fetching {name} into {CACHE}", file=sys.stderr)
        python = CACHE / "venv" / "bin" / "python"
        subprocess.run([sys.executable, "-m", "venv", CACHE / "venv"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "gguf==0.19.0", "huggingface_hub==2.8.0"], check=True)
        subprocess.run([python, Path(__file__).with_name("to_gguf.py"), name, path], check=True)
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def threads():
    # Threads that spin while they wait for each other crawl on a busy machine.
    return os.environ.get("STET_TEST_THREADS") or max(1, round(len(os.sched_getaffinity(0)) - os.getloadavg()[0]))


def answers(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=10):
            return True
    except OSError:
        return False


class RealModel(contextlib.ExitStack):
    """Each server starts when it is first needed."""

    def start(self, command, log, probe, env=None):
        """Waits until `probe` answers. The server gets a process group, so that its workers end with it."""
        with log.open("w") as output:
            options = {"stdout": output, "stderr": output, "env": env, "process_group": 0}
            server = self.enter_context(subprocess.Popen(list(map(str, command)), **options))
        self.callback(lambda: server.poll() is None and os.killpg(server.pid, signal.SIGKILL))
        while not answers(probe):
            assert server.poll() is None, f"the server stopped; see {log}"
            time.sleep(0.1)

    def serve(self, name, *options):
        port, program = free_port(), installed("llama-server", "llama.cpp", "env")
        command = [program, "-m", weights(name), "-a", Path(name).stem, "--port", port, "--offline", "-t", threads()]
        command += options
        self.start(command, CACHE / f"{Path(name).name}.log", f"http://127.0.0.1:{port}/health")
        return f"http://127.0.0.1:{port}"

    @cached_property
    def ollama_url(self):
        """Has the models `chat` and `minilm`, and `plain`, which is `chat` under a template without tools."""
        program, url = installed("ollama", "ollama", "ollama"), f"http://127.0.0.1:{free_port()}"
        home = CACHE / "ollama-home"
        home.mkdir(parents=True, exist_ok=True)
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
        self.start([program, "serve"], CACHE / "ollama.log", url, env | {"OLLAMA_NOPRUNE": "1"})

        def create(name, source, template=""):
            lines = [f"FROM {source}", f"PARAMETER num_thread {threads()}", "PARAMETER temperature 0"]
            (home / "Modelfile").write_text("\n".join([*lines, f'TEMPLATE """{template}"""' if template else ""]))
            subprocess.run([program, "create", name], cwd=home, env=env, check=True, capture_output=True)

        template = Path(__file__).with_name("smollm3.gotmpl" if CAN_USE_TOOLS else "tool_chat.gotmpl")
        create("chat", weights(CHAT).resolve(), template.read_text())
        create("plain", "chat", TEMPLATE_WITHOUT_TOOLS)
        create("minilm", weights(EMBEDDING))
        return url

    @cached_property
    def chat_url(self):
        return self.serve(CHAT, "-c", WINDOW, "-np", 1, "--jinja", "--temp", 0, "--cache-ram", 0, "-rea", "off")

    @cached_property
    def tool_url(self):
        """The chat model again, under a template that has tools, which its own lacks."""
        template = Path(__file__).with_name("tool_chat.jinja")
        return self.serve(CHAT, "-c", WINDOW, "-np", 1, "--jinja", "--temp", 0, "--chat-template-file", template)

    @cached_property
    def embedding_url(self):
        return self.serve(EMBEDDING, "--embedding", "-c", 512, "-np", 1, "-ub", 512, "--cache-ram", 0)

    def config(self, api="openai-chat", *, chat=True, tools=False, embeddings=False, **settings):
        """For `stet.configure`. llama.cpp speaks openai-chat, openai-responses and anthropic."""
        ollama, config = api == "ollama", {"providers": {}}
        if chat:
            url = self.ollama_url if ollama else f"{self.tool_url if tools else self.chat_url}/v1"
            usual = {"api": api, "baseUrl": url, "model": "chat", "contextWindow": WINDOW}
            config["providers"]["local"] = usual | {"maxTokens": 400, "maxRetries": 0} | PATIENCE | settings
        if embeddings:
            url = self.ollama_url if ollama else f"{self.embedding_url}/v1"
            config["providers"]["minilm"] = {"api": api, "baseUrl": url, "enabled": False} | PATIENCE
            config["embeddings"] = {"provider": "minilm", "model": "minilm"}
        return config


def main(arguments):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    flags = list(takewhile(lambda word: word in ("--ollama", "--embeddings"), arguments))
    outside = re.compile(r"_API_KEY$|_BASE_URL$|_AUTH_TOKEN$|^OLLAMA_HOST$|^STET_(PROVIDER|MODEL|STORE)$")
    env = {name: value for name, value in os.environ.items() if not outside.search(name)}
    with RealModel() as model, tempfile.TemporaryDirectory() as home:
        config = Path(home, "stet", "config.yaml")
        config.parent.mkdir()
        settings = model.config("ollama" if "--ollama" in flags else "openai-chat", embeddings="--embeddings" in flags)
        config.write_text(json.dumps(settings))
        url = settings["providers"]["local"]["baseUrl"].removesuffix("/v1")
        private = {"XDG_CONFIG_HOME": home, "STET_HOME": f"{home}/state", "STET_TEST_URL": url}
        return subprocess.run(arguments[len(flags) :], env=env | private).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
