hindsight_library(balance SOURCES balance.cc balance_page.cc LINK hindsight_match hindsight_report)
