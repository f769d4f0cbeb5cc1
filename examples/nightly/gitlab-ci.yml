# For the .gitlab-ci.yml of a repository with its job files under jobs/ and the package from scripts/package.sh under
# tools/. Start it from a pipeline schedule.
flowmaps:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  # Last night's outputs and their records, so that only changed jobs are baked.
  cache:
    key: flowmaps
    when: always
    paths: [textures, flowbake-cache]
  before_script:
    - apt-get update
    - apt-get install --yes ./tools/flowbake_*.deb
  script:
    - flowbake bake jobs -o textures --cache flowbake-cache
      --report reports/report.json --junit reports/junit.xml --sheet reports/sheet.html
  artifacts:
    when: always
    paths: [textures, reports]
    reports:
      junit: reports/junit.xml
