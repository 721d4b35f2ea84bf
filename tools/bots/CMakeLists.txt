hindsight_library(bots SOURCES bot.cc bot_animation.cc bot_kit.cc bot_match.cc humanoid.cc
                  LINK hindsight_rules)
