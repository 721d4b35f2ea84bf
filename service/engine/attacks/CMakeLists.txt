hindsight_library(attacks
  SOURCES actions.cc blasts.cc bounces.cc discharge.cc fairness.cc firearms.cc melee.cc pellets.cc
          projectiles.cc request.cc swing.cc targets.cc touches.cc
  LINK hindsight_effects)
