// Sends a frame that sets every field, and prints every field of its result. check.py stands in for the service.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Hindsight;

static class EveryField {
  static readonly Vec3 A = new Vec3(1, 2, 3), B = new Vec3(4, 5, 6);

  static void AddActors(Match match) {
    match.AddDeath(1);
    match.AddDespawn(2);
    match.AddSpawn(new Spawn {
      ActorId = 3, Team = 4, Life = 5, Level = 6, Archetype = "гном", Saved = new byte[] { 8, 1 },
    });
    match.AddPose(new ActorPose {
      ActorId = 3, Position = A, Rotation = new Quat(1, 2, 3, 4), Bones = new float[] { 1, 2, 3, 4, 5, 6, 7 },
      Teleported = true, CarrierId = 0, Scale = 2, FadeSeconds = 0.5, AimPitchDegrees = 7, AimYawDegrees = 8,
      Hidden = new[] { "hat", new string('x', 1000) },
      Animation = new[] {
        new Layer { Clip = "run", Mask = "legs", Hold = true, TimeSeconds = 1, Rate = 0 },
        new Layer { BlendSpace = "walks", Additive = true, Weight = 2, DirectionDegrees = 3, Speed = 4, Phase = 5 },
      },
    });
    match.AddMessage("{\"poses\": [{\"actorId\": 9}]}");
  }

  static void AddCommands(Match match) {
    var timed = new Command(ulong.MaxValue, 2) {
      ClientTimeUs = -3, Latency = new Latency { RttUs = 4, InterpDelayUs = 5 },
      DrawnBetween = new DrawnBetween { FromUs = 6, ToUs = 7 },
    };
    var plain = new Command();
    match.Fire(timed, new Fire {
      Weapon = "gun", Origin = A, Direction = B, DamageScale = 2, HalfAngleDegrees = 3, SpeedScale = 4,
      TriggerHeld = true, TargetId = 8, IgnoreActors = new uint[] { 5, 6 },
      Pellets = new[] { new Pellet { Direction = A, BlockedAt = 7 }, new Pellet() },
    });
    match.QueryRay(timed, A, B, 7);
    match.Reload(plain, "gun");
    match.Equip(plain, "gun");
    match.UseItem(plain, "potion");
    match.Activate(plain, "roll", direction: A);
    match.ActivateByTag(plain, "Attack", "axe");
    match.Stop(plain, "roll");
    match.Sweep(plain, "axe", 1, 2, 3);
    match.Explode(plain, "barrel", A, 4);
    match.QueryOverlap(plain, A, 4);
    match.QueryLineOfSight(plain, A, B);
    match.QueryNearestHostile(plain, 4, true);
    match.QueryHitboxes(plain, 4);
    match.GiveItem(new Command(1, 2), "gun", 3, 4, 5);
    match.TakeItem(plain, "gun", 1, 2);
    match.ApplyEffect(plain, "burn", 1);
    match.RemoveEffect(plain, "burn");
    match.RemoveEffectsByTag(plain, "Fire");
    match.AddTag(plain, "Wet");
    match.RemoveTag(plain, "Wet");
    match.SetAttributes(plain, new Dictionary<string, double> { ["Vigor"] = 1 }, 2);
    match.Heal(plain, 1, "Mana");
    match.DealDamage(plain, 1, "fall", 2);
    match.ResetRound(plain);
    match.ExportActor(plain);
    match.Detonate(plain, weapon: "sticky");
    match.Remove(plain, 1);
    match.Redirect(plain, new Redirection {
      ProjectileId = 1, Weapon = "rocket", Direction = A, SpeedScale = 2, TargetId = 3, TakeOver = true,
    });
    match.GrantAction(plain, "dash");
    match.RevokeAction(plain, "dash");
  }

  static string ToJson(object value) {
    if (value == null) return "null";
    if (value is string) return "\"" + value + "\"";
    if (value is bool || value is Enum) return Convert.ToInt32(value).ToString();
    if (value is IFormattable) return ((IFormattable)value).ToString(null, CultureInfo.InvariantCulture);
    if (value is IEnumerable) return "[" + string.Join(",", ((IEnumerable)value).Cast<object>().Select(ToJson)) + "]";
    var fields = value.GetType().GetFields().Select(field => ToJson(field.Name) + ":" + ToJson(field.GetValue(value)));
    return "{" + string.Join(",", fields) + "}";
  }

  public static void Run(string address) {
    var result = new FrameResult();
    string options = "{\"addresses\": [\"" + address + "\"], \"checkpoint_interval_ms\": 0}";
    using (var client = new Client(options, delegate {}))
    using (Match match = client.Open(new byte[0])) {
      AddActors(match);
      AddCommands(match);
      match.Submit(99);
      match.Wait(result, TimeSpan.FromMinutes(1));
    }
    Console.WriteLine(ToJson(result));
  }
}
