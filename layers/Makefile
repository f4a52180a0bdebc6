# `sam build` calls this from the template's folder, with the target named after the resource.
SAYSO_RUNTIME ?= python3.13

.PHONY: build-Layer
build-Layer:
	$(SAYSO_RUNTIME) layers/build.py "$(ARTIFACTS_DIR)"
