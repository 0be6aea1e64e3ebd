site_name: Pictrait
site_dir: build/site
use_directory_urls: false
exclude_docs: images/README.md
hooks: [scripts/manual/site.py]

theme:
  name: material
  font: false  # The theme would fetch its fonts from Google.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
extra:
  generator: false

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # The same anchors as a git host makes, so that one link works in both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Guides:
      - installing.md
      - tutorial.md
      - Quizzes:
          - quizzes.md
          - console.md
          - calibration.md
          - fieldwork.md
      - Faces:
          - faces.md
          - rating-tasks.md
      - Your own programs:
          - embedding.md
          - http.md
          - grpc.md
      - Operations:
          - operating.md
          - deploying.md
          - runbook.md
  - How it works:
      - responsible-use.md
      - methods.md
      - faces-methods.md
      - experiments.md
      - concepts.md
      - papers.md
      - architecture.md
      - performance.md
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/grpc-api.md
      - files.md
      - features.md
      - limits.md
      - weights.md
      - glossary.md
      - CHANGELOG.md
