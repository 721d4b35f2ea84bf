hindsight_library(attacks
  SOURCES actions.cc areas.cc blade_sweep.cc blast_eyes.cc blasts.cc bounces.cc contacts.cc
          discharge.cc fairness.cc firearms.cc flight.cc flight_path.cc flight_views.cc homing.cc melee.cc
          neighbours.cc origins.cc own_path.cc pellets.cc projectile_control.cc projectiles.cc pushes.cc
          request.cc resting.cc sight.cc surroundings.cc swing.cc targets.cc touches.cc
          vantage.cc weapon_timing.cc
  LINK hindsight_effects)
