// Players' commands, blasts, the control of projectiles, and queries. Each gets one Verdict.
using System;

namespace Hindsight {
  public sealed partial class Match {
    enum CommandKind : uint {
      Fire = 1, Reload, Equip, UseItem, Activate, Stop, Explode, Sweep, Detonate, Redirect, Remove
    }
    enum QueryKind : uint { Ray = 1, Overlap, LineOfSight, NearestHostile, Hitboxes }

    const ulong HasClientTime = 1, HasLatency = 2, HasOrigin = 4, HasDamageScale = 8, TriggerHeld = 16;
    const ulong HasDrawnBetween = 32, HasHalfAngle = 64, HasSpeedScale = 128, HasSweepFrom = 256, HasTeam = 512;
    const ulong ByTag = 1024, HasBlockedAt = 1;

    // What hindsight_command has for the other kinds. Its name, origin, direction, scales and target are a Fire's.
    struct Extras {
      internal bool IsTag;
      internal string Weapon;
      internal ulong SwingId;
      internal long? SweepFromUs;
      internal uint? Team;
      internal ulong ProjectileId;
      internal bool TakeOver;
    }

    public void Fire(Command command, Fire fire) => Add(command, CommandKind.Fire, fire);
    public void Reload(Command command, string weapon) => Add(command, CommandKind.Reload, Named(weapon));
    public void Equip(Command command, string weapon) => Add(command, CommandKind.Equip, Named(weapon));
    public void UseItem(Command command, string item) => Add(command, CommandKind.UseItem, Named(item));
    public void Stop(Command command, string action) => Add(command, CommandKind.Stop, Named(action));

    public void Activate(Command command, string action, string weapon = null, Vec3 direction = default(Vec3)) =>
        Add(command, CommandKind.Activate, new Fire { Weapon = action, Direction = direction },
            new Extras { Weapon = weapon });

    public void ActivateByTag(Command command, string tag, string weapon = null, Vec3 direction = default(Vec3)) =>
        Add(command, CommandKind.Activate, new Fire { Weapon = tag, Direction = direction },
            new Extras { Weapon = weapon, IsTag = true });

    public void Sweep(Command command, string weapon, ulong swingId, long? fromUs = null, double? damageScale = null) =>
        Add(command, CommandKind.Sweep, new Fire { Weapon = weapon, DamageScale = damageScale },
            new Extras { SwingId = swingId, SweepFromUs = fromUs });

    public void Explode(Command command, string weapon, Vec3 center, uint? team = null) =>
        Add(command, CommandKind.Explode, new Fire { Weapon = weapon, Origin = center }, new Extras { Team = team });

    /// <summary>With no id, it acts on all of the actor's projectiles, or all of those of one weapon.</summary>
    public void Detonate(Command command, ulong id = 0, string weapon = null) =>
        Add(command, CommandKind.Detonate, Named(weapon), new Extras { ProjectileId = id });

    /// <summary>As Detonate, with no blast, and for areas too.</summary>
    public void Remove(Command command, ulong id = 0, string weapon = null) =>
        Add(command, CommandKind.Remove, Named(weapon), new Extras { ProjectileId = id });

    public void Redirect(Command command, Redirection to) =>
        Add(command, CommandKind.Redirect,
            new Fire {
              Weapon = to.Weapon, Direction = to.Direction, SpeedScale = to.SpeedScale, TargetId = to.TargetId,
            },
            new Extras { ProjectileId = to.ProjectileId, TakeOver = to.TakeOver });

    public void QueryRay(Command command, Vec3 origin, Vec3 direction, double range) =>
        Ask(command, QueryKind.Ray, origin: origin, direction: direction, range: range);

    public void QueryOverlap(Command command, Vec3 center, double radius) =>
        Ask(command, QueryKind.Overlap, origin: center, range: radius);

    public void QueryLineOfSight(Command command, Vec3 from, Vec3 to) =>
        Ask(command, QueryKind.LineOfSight, origin: from, to: to);

    public void QueryNearestHostile(Command command, double range, bool inSight) =>
        Ask(command, QueryKind.NearestHostile, range: range, inSight: inSight);

    public void QueryHitboxes(Command command, uint actorId) => Ask(command, QueryKind.Hitboxes, targetId: actorId);

    static Fire Named(string name) => new Fire { Weapon = name };

    // The start of both hindsight_command and hindsight_query.
    void WriteHead(Command command, uint kind, ulong flags) {
      Latency latency = command.Latency ?? default(Latency);
      buffer.UInt64(command.Id).UInt32(command.ActorId).UInt32(kind);
      buffer.UInt64(flags | Flag(command.ClientTimeUs.HasValue, HasClientTime) |
                    Flag(command.Latency.HasValue, HasLatency) | Flag(command.DrawnBetween.HasValue, HasDrawnBetween));
      buffer.Int64(command.ClientTimeUs ?? 0).Int64(latency.RttUs).Int64(latency.InterpDelayUs);
    }

    void WriteDrawnBetween(Command command) {
      DrawnBetween drawn = command.DrawnBetween ?? default(DrawnBetween);
      buffer.Int64(drawn.FromUs).Int64(drawn.ToUs);
    }

    void Add(Command command, CommandKind kind, Fire fire, Extras extras = default(Extras)) {
      ulong flags = Flag(fire.Origin.HasValue, HasOrigin) | Flag(fire.DamageScale.HasValue, HasDamageScale) |
                    Flag(fire.TriggerHeld, TriggerHeld) | Flag(fire.HalfAngleDegrees.HasValue, HasHalfAngle) |
                    Flag(fire.SpeedScale.HasValue, HasSpeedScale) | Flag(extras.SweepFromUs.HasValue, HasSweepFrom) |
                    Flag(extras.Team.HasValue, HasTeam) | Flag(extras.IsTag, ByTag);
      using (Enter()) {
        WriteHead(command, (uint)kind, flags);
        buffer.Text(fire.Weapon).Vec3(fire.Origin ?? default(Vec3)).Vec3(fire.Direction).Double(fire.DamageScale ?? 0);
        WriteDrawnBetween(command);
        buffer.Double(fire.HalfAngleDegrees ?? 0).Double(fire.SpeedScale ?? 0).UInt32s(fire.IgnoreActors);
        buffer.Text(extras.Weapon).UInt64(extras.SwingId).Int64(extras.SweepFromUs ?? 0).UInt32(extras.Team ?? 0);
        // The first is `reserved`.
        buffer.UInt32(0).UInt64(extras.ProjectileId).UInt32(fire.TargetId).Bool32(extras.TakeOver);
        Native.Check(Native.hindsight_add_command(handle, buffer.Address, buffer.WrittenSize));
        foreach (Pellet pellet in fire.Pellets ?? Array.Empty<Pellet>()) {
          buffer.Restart().Vec3(pellet.Direction).UInt64(Flag(pellet.BlockedAt.HasValue, HasBlockedAt));
          buffer.Double(pellet.BlockedAt ?? 0);
          Native.Check(Native.hindsight_add_pellet(handle, buffer.Address, buffer.WrittenSize));
        }
      }
    }

    void Ask(Command command, QueryKind kind, Vec3 origin = default(Vec3), Vec3 direction = default(Vec3),
             Vec3 to = default(Vec3), double range = 0, uint targetId = 0, bool inSight = false) {
      using (Enter()) {
        WriteHead(command, (uint)kind, 0);
        WriteDrawnBetween(command);
        buffer.Vec3(origin).Vec3(direction).Vec3(to).Double(range).UInt32(targetId).Bool32(inSight);
        Native.Check(Native.hindsight_add_query(handle, buffer.Address, buffer.WrittenSize));
      }
    }
  }
}
