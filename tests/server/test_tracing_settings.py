"""The standard OTEL variables."""

import pytest
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from interlock.server.observability import tracing
from interlock.server.observability.setup import observing

STOP = "name: S\ntrigger: {on: manual}\nsteps: [{id: a, action: stop}]"


@pytest.fixture
def spans(world, monkeypatch):
    async def spans(runs=1, **variables):
        exporter, saved = InMemorySpanExporter(), await world.save(STOP)
        monkeypatch.setattr(tracing, "_exporter", lambda name: exporter)
        for name, value in {"EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1", **variables}.items():
            monkeypatch.setenv(f"OTEL_{name}", value)
        with observing(world.engine.node):
            for _ in range(runs):
                await world.start_run(saved, settle=False)
        return exporter.get_finished_spans()

    return spans


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        ({"RESOURCE_ATTRIBUTES": "team=pay"}, "interlock"),
        ({"RESOURCE_ATTRIBUTES": "team=pay,service.name=flows"}, "flows"),
        ({"RESOURCE_ATTRIBUTES": "team=pay,service.name=flows", "SERVICE_NAME": "own"}, "own"),
    ],
)
async def test_the_resource_is_as_the_environment_describes_it(spans, variables, name):
    attributes = (await spans(**variables))[0].resource.attributes
    assert (attributes["service.name"], attributes["team"]) == (name, "pay")


@pytest.mark.parametrize(
    ("variables", "count"),
    [
        ({"TRACES_SAMPLER": "always_off"}, 0),
        ({"TRACES_SAMPLER": "parentbased_always_off"}, 0),
        ({"TRACES_SAMPLER": "always_on", "TRACES_SAMPLER_ARG": "0"}, 2),
        ({"TRACES_SAMPLER": "parentbased_always_on"}, 2),
        ({"TRACES_SAMPLER_ARG": "0"}, 0),
        ({"TRACES_EXPORTER": "none"}, 0),
        ({"TRACES_EXPORTER": "otlp", "EXPORTER_OTLP_ENDPOINT": ""}, 2),
        ({"SDK_DISABLED": "true"}, 0),
    ],
)
async def test_the_environment_decides_what_is_sent(spans, variables, count):
    assert len(await spans(**variables)) == count


async def test_a_sampler_that_follows_the_parent_keeps_runs_whole(spans):
    kept = await spans(40, TRACES_SAMPLER="parentbased_traceidratio", TRACES_SAMPLER_ARG="0.5")
    names = [span.name for span in kept]
    assert 0 < names.count("run manual") == names.count("step stop") < 40


async def test_an_exporter_that_is_not_here_is_named_in_the_log(spans, caplog):
    assert not await spans(TRACES_EXPORTER="zipkin")
    assert "no spans go to zipkin" in caplog.text
