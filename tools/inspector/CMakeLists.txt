hindsight_library(inspector
  SOURCES findings.cc headline.cc inspector.cc inspector_page.cc near_miss.cc nearby_level.cc
          open_shot.cc other_times.cc picture.cc rewind_words.cc skins.cc
  LINK hindsight_import hindsight_replay)
hindsight_embed_page(inspector_page.cc page/inspector.html HINDSIGHT_INSPECTOR_PAGE)
