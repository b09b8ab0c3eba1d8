import ast
import inspect
import subprocess
import sys
import textwrap
from contextlib import ExitStack, contextmanager
from importlib import import_module

import interlock
from interlock import Entities
from tests.library.orders import ORDER, SOURCE, end_leases, refusal

PRELUDE = f"""
import os, sys, threading
from interlock import Conflict, Entities, Machine
ORDER, URL = Machine.parse({SOURCE!r}), sys.argv[1]
"""


@contextmanager
def program(url, body):
    command = [sys.executable, "-u", "-c", PRELUDE + textwrap.dedent(body), url]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(process):
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "")
    return output.split()


def test_processes_that_open_a_new_database_at_once_run_each_block_once(url):
    body = """
        print("ready"), input()
        orders = Entities(ORDER, URL)
        for number in range(20):
            try:
                orders.create(f"o-{number}")
            except Conflict:
                pass
            try:
                with orders.transition(f"o-{number}", "pay"):
                    print(number)
            except Conflict:
                pass
    """
    with ExitStack() as stack:
        racers = [stack.enter_context(program(url, body)) for _ in range(3)]
        for racer in racers:
            assert racer.stdout.readline() == "ready\n"
        for racer in racers:
            print(file=racer.stdin, flush=True)
        paid = [int(number) for racer in racers for number in output_of(racer)]
    assert sorted(paid) == list(range(20))
    with Entities(ORDER, url) as orders:
        assert orders.verify().ok
        assert orders.history("o-19")[-1].machine_version == 1


def test_a_process_killed_inside_its_block_leaves_the_entity_in_doubt(stored, url):
    body = """
        with Entities(ORDER, URL).transition("o-1", "pay"):
            print("inside"), input()
    """
    with program(url, body) as victim:
        assert victim.stdout.readline() == "inside\n"
        victim.kill()
    assert stored.get("o-1").hold == "reserved"
    end_leases(url)
    assert refusal(stored.move, "o-1", "cancel") == "busy"
    assert stored.get("o-1").in_doubt
    assert stored.resolve("o-1", "happened").state == "paid"
    assert stored.verify().ok


def test_the_doubt_of_a_killed_process_is_taken_up_under_its_key(stored, url):
    body = """
        with Entities(ORDER, URL).transition("o-1", "pay") as held:
            print(held.idempotency_key), input()
    """
    with program(url, body) as victim:
        key = victim.stdout.readline().strip()
        victim.kill()
    end_leases(url)
    with stored.transition("o-1", "pay") as held:
        assert held.idempotency_key == key
    assert stored.verify().ok


def test_both_sides_of_a_fork_and_a_thread_that_outlives_main_can_write(stored, url):
    body = """
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        orders = Entities(ORDER, URL)
        if (child := os.fork()) == 0:
            orders.move("o-1", "pay")
            os._exit(0)
        orders.create("o-2")
        os.waitpid(child, 0)

        def late():
            threading.main_thread().join()
            with orders.transition("o-1", "deliver", actor="merchant"):
                print("delivering")

        threading.Thread(target=late).start()
    """
    with program(url, body) as process:
        assert output_of(process) == ["delivering"]
    assert [entity.state for entity in stored.list()] == ["delivered", "initiated"]


def test_closing_from_a_finalizer_never_hangs():
    body = """
        from interlock.library.background import submit

        class Shop:
            def __init__(self):
                self.orders = Entities(ORDER)

            def __del__(self):
                self.orders.close()

        async def collect(shops):
            shops.clear()

        submit(collect([Shop()])).result()
        until_exit = Shop()
        print("done")
    """
    with program("sqlite://", body) as process:
        assert output_of(process) == ["done"]


def test_importing_the_package_loads_nothing_and_using_it_loads_no_server():
    code = """
import sys, interlock
assert [name for name in sys.modules if name.startswith("interlock.")] == []
from interlock import *
assert "interlock.server" not in sys.modules and "aiohttp" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not hasattr(interlock, "Entitties")


def test_type_checkers_see_the_names_that_the_package_gives():
    tree = ast.parse(inspect.getsource(interlock))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    seen = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert {*seen, "__version__"} == set(interlock.__all__)
    for name, module in seen.items():
        assert getattr(interlock, name) is getattr(import_module(module), name)
