"""What every operator here shares: a refusal is reported, and is no crash."""

from typing import Any

from bpy.types import Context, Operator

from ..errors import SphereError


class RefusingOperator(Operator):
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[Any]:
        try:
            self.run(context)
        except SphereError as error:
            self.report({"ERROR"}, str(error))
        except MemoryError:
            self.report({"ERROR"}, "Not enough memory: ask for fewer faces or a smaller image")
        else:
            return {"FINISHED"}
        return {"CANCELLED"}
