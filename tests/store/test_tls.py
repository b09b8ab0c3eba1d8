"""TLS to a real PostgreSQL, whose certificate names 127.0.0.1."""

import pytest
import trustme

from interlock.cli.main import main
from interlock.errors import Invalid
from interlock.store.opening import connected
from tests.support.postgres import own_cluster

AUTHORITY = trustme.CA()


@pytest.fixture(scope="module")
def url():
    own = AUTHORITY.issue_cert("127.0.0.1")
    files = {
        "server.crt": own.cert_chain_pems[0].bytes(),
        "server.key": own.private_key_pem.bytes(),
        "root.crt": AUTHORITY.cert_pem.bytes(),
    }
    return own_cluster(files, ssl="on", ssl_ca_file="root.crt")


@pytest.fixture(autouse=True)
def trust(tmp_path, monkeypatch):
    """Makes an authority the system's only one. At first that is the server's."""

    def trust(authority):
        authority.cert_pem.write_to_path(tmp_path / "system.pem")

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "system.pem"))
    trust(AUTHORITY)
    return trust


async def seen_by_the_server(url, column="ssl"):
    async with connected(url) as driver, driver.reading() as session:
        sql = f"SELECT {column} FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
        return (await session.fetch(sql))[0][0]


SYSTEM = ["sslmode=verify-full", "sslrootcert=system", "sslmode=require&sslrootcert=system"]


@pytest.mark.parametrize("options", SYSTEM)
async def test_a_server_that_the_system_trusts_is_reached_by_tls(url, options):
    assert await seen_by_the_server(f"{url}?{options}") is True


@pytest.mark.parametrize("options", SYSTEM)
async def test_a_server_that_the_system_does_not_trust_is_refused(url, options, trust):
    trust(trustme.CA())
    with pytest.raises(Invalid, match="certificate verify failed"):
        await seen_by_the_server(f"{url}?{options}")


@pytest.mark.parametrize("options", SYSTEM)
async def test_a_certificate_for_another_name_is_refused(url, options):
    with pytest.raises(Invalid, match="not valid for 'localhost'"):
        await seen_by_the_server(f"{url.replace('127.0.0.1', 'localhost')}?{options}")


async def test_libpqs_variables_stand_in_for_the_options(url, monkeypatch, trust):
    monkeypatch.setenv("PGSSLROOTCERT", "system")
    trust(trustme.CA())
    with pytest.raises(Invalid, match="certificate verify failed"):
        await seen_by_the_server(url)


async def test_a_users_own_root_file_takes_the_systems_place(url, tmp_path):
    (tmp_path / ".postgresql").mkdir()
    trustme.CA().cert_pem.write_to_path(tmp_path / ".postgresql" / "root.crt")
    with pytest.raises(Invalid, match="certificate verify failed"):
        await seen_by_the_server(f"{url}?sslmode=verify-full")


async def test_a_clients_certificate_is_sent(url, tmp_path):
    own = AUTHORITY.issue_cert("client.example", common_name="node one")
    own.private_key_and_cert_chain_pem.write_to_path(path := tmp_path / "own.pem")
    name = await seen_by_the_server(f"{url}?sslmode=verify-full&sslcert={path}", "client_dn")
    assert "node one" in name


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("sslmode=perhaps", "`sslmode` parameter must be one of"),
        ("sslmode=verify-ca", "root certificate file .* does not exist"),
        ("sslmode=verify-full&sslrootcert=/no/such.pem", "No such file.*sslrootcert=/no/such.pem"),
        ("sslmode=verify-full&sslcert=/no/such.pem", "No such file.*sslcert=/no/such.pem"),
        ("sslmode=disable&sslrootcert=system", "sslmode=disable forbids"),
    ],
)
async def test_a_refusal_gives_its_reason(url, options, reason):
    with pytest.raises(Invalid, match=reason):
        await seen_by_the_server(f"{url}?{options}")


async def test_a_server_without_tls_is_not_used_in_the_clear(postgres_url):
    with pytest.raises(Invalid, match=r"rejected SSL upgrade|certificate verify failed"):
        await seen_by_the_server(f"{postgres_url}?sslmode=verify-full")


def test_a_backup_gives_the_reason_too(url, trust, tmp_path, capsys):
    trust(trustme.CA())
    with pytest.raises(SystemExit):
        main(["backup", "create", str(tmp_path / "b"), "--db", f"{url}?sslmode=verify-full"])
    assert "certificate verify failed" in capsys.readouterr().err
