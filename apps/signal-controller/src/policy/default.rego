# What signal-controller decides when it is given no policy. Copy it to start your own.
package signalprocessing

environments := {
	"production": "Production", "prod": "Production",
	"staging": "Staging", "stage": "Staging",
	"development": "Development", "dev": "Development",
	"test": "Test", "qa": "Test",
}

environment_of(object) := environments[lower(object.labels["kubernaut.ai/environment"])]

# A signal's own labels are never asked, since its sender chooses them. A node has only its own labels.
environment := {"environment": name, "source": "namespace-labels"} if {
	name := environment_of(input.namespace)
} else := {"environment": name, "source": "workload-labels"} if {
	name := environment_of(input.workload)
} else := {"environment": "Unknown", "source": "default"}

severity_names := {
	"critical": {"critical", "crit", "fatal", "emergency", "page", "sev0", "sev1", "p0", "p1"},
	"high": {"high", "error", "major", "sev2", "p2"},
	"warning": {"warning", "warn", "medium", "minor", "sev3", "p3"},
	"info": {"info", "informational", "notice", "low", "none", "sev4", "sev5", "p4", "p5"},
}

default severity := "unknown"

severity := level if {
	some level, names in severity_names
	lower(trim_space(input.signal.severity)) in names
}

priorities := {
	"Production": {"critical": "P0", "high": "P1", "warning": "P2", "unknown": "P2"},
	"Staging": {"critical": "P1", "high": "P2", "warning": "P2"},
	"Unknown": {"critical": "P2"},
}

priority := {
	"priority": object.get(priorities, [environment.environment, severity], "P3"),
	"policy_name": lower(concat("-", [environment.environment, severity])),
}
