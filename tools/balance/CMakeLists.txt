hindsight_library(balance
  SOURCES attack_list.cc balance.cc balance_page.cc balance_table.cc charts.cc fight.cc marks.cc
          proving_ground.cc
  LINK hindsight_replay)
