"""The shapes of the API's answers, which routes declare and the OpenAPI document is made from.

The views build plain dictionaries, and a test holds those to these. A field that has a default is
sometimes absent. The names share one namespace here, as they do in the document.
"""

# ruff: noqa: F403
from interlock.server.shapes.chat import *
from interlock.server.shapes.common import *
from interlock.server.shapes.machines import *
from interlock.server.shapes.outlines import *
from interlock.server.shapes.people import *
from interlock.server.shapes.runs import *
from interlock.server.shapes.workflows import *
