site_name: rcompat
use_directory_urls: false
hooks: [building/reference.py]
theme:
  name: material
  font: false
markdown_extensions: [pymdownx.superfences]
validation:
  omitted_files: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: {warn_missing_types: false}
            heading_level: 3
            separate_signature: true
            show_root_toc_entry: false
            show_source: false
            show_bases: false
            filters: ["!^_"]
nav:
  - index.md
  - moving-from-r.md
  - api.md
