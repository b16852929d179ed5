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
  - Porting: [moving-from-r.md, verify.md, clinical.md, api.md, differences.md]
  - Data: [reading-files.md, formulas.md, random.md, preprocessing.md, datasets.md]
  - Learners:
      - learners/nnet.md
      - learners/multinom.md
      - learners/lvq.md
      - learners/knn.md
      - learners/som.md
      - learners/svm.md
      - learners/ksvm.md
      - learners/naiveBayes.md
      - learners/rpart.md
      - learners/bagging.md
      - learners/randomForest.md
      - learners/gbm.md
      - learners/adaboost.md
      - learners/lda.md
      - learners/qda.md
      - learners/lm.md
      - learners/glm.md
      - learners/prcomp.md
  - Around the fit:
      [selection.md, resampling.md, caret.md, measures.md, saved-models.md, scikit-learn.md]
  - Comparing calls: [proof.md, runs.md, benchmark.md]
  - Running: [platforms.md, threads.md, performance.md]
  - Project: [architecture.md, development.md]
