"""Runs the two services of build-examples/registry across a minor edit, and the command over TLS.

`.ci/brokers` starts the broker, and gives the Rust service before and after the edit as arguments.
"""

import contextlib
import http.server
import json
import os
import ssl
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path

from confluent_kafka.admin import AdminClient, NewTopic

EXAMPLE = Path(__file__).resolve().parent.parent / "build-examples/registry"
WAREHOUSE = dict(zip(["1.0", "1.1"], sys.argv[1:]))


def contracts(*arguments, code=0, **variables):
    ran = subprocess.run(["contracts", *map(str, arguments)], capture_output=True, text=True, env=os.environ | variables)
    assert ran.returncode == code, ran
    return ran.stdout + ran.stderr


@contextlib.contextmanager
def registry(server):
    with subprocess.Popen(["test-registry", server], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as own:
        os.environ["CONTRACTS_REGISTRY_URL"] = own.stdout.readline().strip()
        yield os.environ["CONTRACTS_REGISTRY_URL"]


def exchange(shop, warehouse, *flags):
    """One order from Python and its shipment from Rust, each service at its own version."""
    order_id = os.urandom(4).hex()
    order = {"orderId": order_id, "quantity": 2} | ({"giftNote": "Enjoy"} if shop.name == "1.1" else {})
    rust = subprocess.Popen([WAREHOUSE[warehouse], *flags], stdout=subprocess.PIPE, text=True)
    try:
        python = [sys.executable, EXAMPLE / "shop.py", shop, json.dumps(order), *flags]
        shipped = json.loads(subprocess.check_output(python, timeout=120))
        said = rust.communicate(timeout=60)[0]
    finally:
        rust.kill()
    assert (rust.returncode, said) == (0, f"shipping {order_id}, of version {shop.name}\n"), said
    assert shipped == {"orderId": order_id, "parcels": 2} | ({"carrier": "post"} if warehouse == "1.1" else {}), shipped
    print(f"Python at {shop.name} and Rust at {warehouse} read each other", *flags)


def across_a_minor_edit(server, compatibility, *flags):
    with registry(server), tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "1.0"), Path(folder, "1.1")
        contracts("registry", "push", EXAMPLE / "contracts")
        contracts("registry", "pull", "--out", old)
        exchange(old, "1.0")
        assert f"--compatibility {compatibility}" in contracts("registry", "push", EXAMPLE / "next", code=1)
        contracts("registry", "push", EXAMPLE / "next", "--compatibility", compatibility)
        contracts("registry", "pull", "--out", new)
        exchange(new, "1.0", *flags)
        exchange(old, "1.1", *flags)


def over_tls():
    with registry("confluent") as url, tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        for arguments in [
            "-subj /CN=ca -keyout ca.key -out ca.pem",
            "-subj /CN=other -keyout other.key -out other.pem",
            "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
            " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        ]:
            subprocess.run(f"{new} {arguments}".split(), check=True, capture_output=True)

        class Front(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                body = urllib.request.urlopen(url + self.path).read()
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        contracts("registry", "push", EXAMPLE / "contracts")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain("server.pem", "server.key")
        front = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Front)
        front.socket = context.wrap_socket(front.socket, server_side=True)
        threading.Thread(target=front.serve_forever, daemon=True).start()
        pull, secure = ["registry", "pull", "--url"], f"https://127.0.0.1:{front.server_port}"
        for host, authority in [("127.0.0.1", ""), ("127.0.0.1", "other.pem"), ("localhost", "ca.pem")]:
            said = contracts(*pull, secure.replace("127.0.0.1", host), code=2, CONTRACTS_REGISTRY_CA_FILE=authority)
            assert "invalid peer certificate" in said and "trying again" not in said, said
        assert "no PEM certificate" in contracts(*pull, secure, code=2, CONTRACTS_REGISTRY_CA_FILE="ca.key")
        assert "2 contracts" in contracts(*pull, secure, CONTRACTS_REGISTRY_CA_FILE="ca.pem")
        Path("contracts.toml").write_text('[registry]\nca-file = "ca.pem"')
        assert "2 contracts" in contracts(*pull, secure)
        print("TLS is verified")


for name in [name for name in os.environ if name.startswith("CONTRACTS_REGISTRY_")]:
    del os.environ[name]
admin = AdminClient({"bootstrap.servers": os.environ["KAFKA_URL"]})
for created in admin.create_topics([NewTopic(name, 1, 1) for name in ["orders", "shipments"]]).values():
    created.result()
across_a_minor_edit("confluent", "lenient", "--header")
across_a_minor_edit("karapace", "none")
over_tls()
