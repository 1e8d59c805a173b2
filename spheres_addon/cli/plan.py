"""A plan is all that one command will do, checked as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import SphereError, about
from ..files.paths import identity
from ..files.writing import check_writable
from ..form.declaration import Setting, unknown
from ..frozen import frozen
from .job import Job, check_ending

PROCESSES = Setting(
    1,
    "Processes",
    "How many jobs or variants to run at once; 0 is one for each core",
    least=0,
    most=256,
    name="processes",
)


@frozen()
class Plan:
    jobs: list[Job]
    uses: dict[Path, str]  # what each file that is read or written is
    from_file: bool = False
    report: Path | None = None  # on all the jobs
    processes: int = 1

    def written(self) -> list[Path]:
        paths = [path for job in self.jobs for _, path in job.written()]
        return [*paths, self.report] if self.report else paths

    def subject(self, job: Job) -> str:
        """Return the start of a message about the job."""
        subject = f"job {job.name!r}: " if self.from_file else ""
        return f"{subject}seed {job.sphere.seed}: " if job.is_variant else subject

    def warnings(self) -> list[str]:
        unseeded = dict.fromkeys(job.name for job in self.jobs if job.is_variant and not job.sphere.is_seeded)
        return [
            f"the variants of {name!r} are all alike: nothing in it is made from the seed"
            for name in unseeded
        ]


def single_plan(job: Job) -> Plan:
    report = None
    if job.outputs.variants > 1 and job.outputs.output and "{seed}" not in job.outputs.report:
        report = job.path("report")
        job = replace(job, outputs=replace(job.outputs, report=""))
    jobs = job.variants()
    uses = _uses(jobs, None, report)
    for each in jobs:
        each.check_files()
    if report:
        check_writable(report)
    return Plan(jobs, uses, False, report)


def file_plan(job_file: Path, jobs: list[Job], only: Sequence[str], report: Path | None) -> Plan:
    """Return the plan for a job file.

    Only the chosen jobs need their files here, since a farm's other machines may hold the rest.
    """
    names = [job.name for job in jobs]
    for index, name in enumerate(names):
        if name in names[:index]:
            raise SphereError(f"two jobs have the name {name!r}")
    for name in only:
        if name not in names:
            raise unknown("job", name, names)
    jobs = [each for job in jobs for each in job.variants()]
    chosen = [job for job in jobs if not only or job.name in only]
    uses = _uses(jobs, job_file, report)
    for job in chosen:
        with about(f"job {job.name!r}"):
            job.check_files()
    check_ending("report", report, ".json")
    if report:
        check_writable(report)
    return Plan(chosen, uses, True, report)


def _uses(jobs: list[Job], job_file: Path | None, report: Path | None) -> dict[Path, str]:
    """Return what each file is used for. Refuse a file that is written twice, or over an input."""
    uses = {path: f"the {key} of {job.name!r}" for job in jobs for key, path in job.read()}
    if job_file:
        uses[job_file] = "the job file"
    taken = {identity(path): use for path, use in uses.items()}
    written = [(path, f"the {key} of {job.name!r}") for job in jobs for key, path in job.written()]
    if report:
        written.append((report, "the report"))
    for path, use in written:
        if other := taken.get(identity(path)):
            raise SphereError(f"{str(path)!r} is both {other} and {use}")
        taken[identity(path)] = uses[path] = use
    return uses
