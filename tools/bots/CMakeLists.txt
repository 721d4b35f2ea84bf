hindsight_library(bots SOURCES bot.cc bot_match.cc humanoid.cc LINK hindsight_rules)
