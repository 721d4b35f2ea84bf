hindsight_library(attacks
  SOURCES actions.cc blast_eyes.cc blasts.cc bounces.cc discharge.cc fairness.cc firearms.cc
          flight_path.cc flight_views.cc melee.cc origins.cc own_path.cc pellets.cc projectiles.cc
          pushes.cc request.cc resting.cc sight.cc surroundings.cc swing.cc targets.cc touches.cc
          vantage.cc
  LINK hindsight_effects)
