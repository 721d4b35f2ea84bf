hindsight_library(inspector SOURCES inspector.cc inspector_page.cc near_miss.cc LINK hindsight_replay)
hindsight_embed_page(inspector_page.cc page/inspector.html HINDSIGHT_INSPECTOR_PAGE)
