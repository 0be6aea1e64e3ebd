.PHONY: images compose-keys check-deploy check-images

DEPLOY := $(dir $(lastword $(MAKEFILE_LIST)))

images:
	scripts/images.sh

compose-keys:
	$(DEPLOY)compose/keys.sh deploy/compose/.env

check-deploy: $(INSTALLED)
	.venv/bin/pytest tests/deploy

check-images: $(INSTALLED)
	BUILDER=buildah scripts/images.sh
	.venv/bin/pytest tests/deploy/check_images.py
