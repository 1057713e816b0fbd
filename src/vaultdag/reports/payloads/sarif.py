"""The parts of SARIF 2.1.0 that `lint --format sarif` writes. `reports.ci` fills them in."""

from typing import TypedDict


class SarifText(TypedDict):
    """A message or a description, as plain text."""

    text: str


class SarifConfiguration(TypedDict):
    """A rule's default level: "error", "warning" or "note"."""

    level: str


class SarifRule(TypedDict):
    """One rule and its documentation."""

    id: str
    shortDescription: SarifText
    fullDescription: SarifText
    help: SarifText
    defaultConfiguration: SarifConfiguration


class SarifDriver(TypedDict):
    """The program that ran, with all of its rules."""

    name: str
    version: str
    rules: list[SarifRule]


class SarifTool(TypedDict):
    """The driver, without the plug-ins that SARIF also allows here."""

    driver: SarifDriver


class SarifArtifactLocation(TypedDict):
    """A file, named by its percent-encoded path."""

    uri: str


class SarifRegion(TypedDict):
    """A stretch of text. Lines and columns count from 1, and the end column is not included."""

    startLine: int
    startColumn: int
    endLine: int
    endColumn: int


class SarifPhysicalLocation(TypedDict):
    """A stretch of text in a file."""

    artifactLocation: SarifArtifactLocation
    region: SarifRegion


class SarifLocation(TypedDict):
    """Where a result was found."""

    physicalLocation: SarifPhysicalLocation


class SarifResult(TypedDict):
    """One finding. `ruleIndex` is its rule's place among the driver's rules."""

    ruleId: str
    ruleIndex: int
    level: str
    message: SarifText
    locations: list[SarifLocation]


class SarifRun(TypedDict):
    """One run of one tool."""

    tool: SarifTool
    columnKind: str
    results: list[SarifResult]


# The whole file. `$schema` is not a Python name, so this cannot be written as a class.
SarifLog = TypedDict("SarifLog", {"$schema": str, "version": str, "runs": list[SarifRun]})
