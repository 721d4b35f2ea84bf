hindsight_library(import
  SOURCES anatomy.cc fit_measure.cc folding.cc hitbox_fit.cc importer.cc install.cc joint_names.cc
          preview.cc preview_page.cc rest_shape.cc rig_yaml.cc shape_search.cc silhouette.cc
          skinned_model.cc
  LINK hindsight_content)
hindsight_embed_page(preview_page.cc page/preview.html HINDSIGHT_PREVIEW_PAGE)
