// What a frame gave. The fields are those of results.proto, queries.proto and cosmetics.proto. All are copies, and
// stay valid after the next result and after the match.
using System.Collections.Generic;

namespace Hindsight {
  /// <summary>Pass the same one to each Wait, and a tick with no news allocates nothing.</summary>
  public sealed class FrameResult {
    public ulong FrameIndex, StateDigest;
    public long TimeUs;
    public readonly List<Verdict> Verdicts = new List<Verdict>();
    public readonly List<Hit> Hits = new List<Hit>();
    public readonly List<Damage> Damages = new List<Damage>();
    public readonly List<Healing> Heals = new List<Healing>();
    public readonly List<ActorChange> Changes = new List<ActorChange>();
    public readonly List<PoolChange> Pools = new List<PoolChange>();
    public readonly List<Problem> Problems = new List<Problem>();
    public readonly List<Warning> Warnings = new List<Warning>();
    public readonly List<Shot> Shots = new List<Shot>();
    public readonly List<Flight> Flights = new List<Flight>();
    public readonly List<Detonation> Detonations = new List<Detonation>();
    public readonly List<AreaCue> Areas = new List<AreaCue>();
    public readonly List<ActionCue> Actions = new List<ActionCue>();
    public readonly List<Reaction> Reactions = new List<Reaction>();
    public readonly List<Death> Deaths = new List<Death>();
  }

  public struct Verdict {
    public ulong CommandId;
    public Outcome Outcome;
    public RewindLimit Limit;
    public long AskedUs, UsedUs;
    public uint? AmmoLeft, PoolLeft;
    public string Detail;
    public double HalfAngleDegrees;
    /// <summary>These four answer a query.</summary>
    public Found[] Found;
    public PosedHitbox[] Hitboxes;
    public uint Life;
    public bool Clear;
    public ItemInstance? Taken;
    /// <summary>A SavedActor message as bytes, for <see cref="Spawn.Saved"/>. Null unless it was asked for.</summary>
    public byte[] Saved;
  }

  public struct Found {
    public uint ActorId, Life;
    public string Hitbox, Surface;
    public Vec3 Point, Normal;
    public double Distance;
  }

  public struct PosedHitbox {
    public string Name, Zone;
    public Shape Shape;
    public Vec3 Center;
    /// <summary>Of a sphere or a capsule.</summary>
    public Vec3 A, B;
    public double Radius;
    /// <summary>Of a box.</summary>
    public Vec3 HalfExtents;
    public Quat Rotation;
  }

  public struct ItemInstance {
    public string Item;
    public uint Count;
    public uint? Rounds;
    public double? Durability;
  }

  public struct Hit {
    public ulong CommandId;
    public uint SourceId, TargetId, TargetLife, Pellet;
    public Cause Cause;
    public string Weapon, Hitbox, Zone;
    public Vec3 Point, Normal, Knockback;
    public double Distance, Damage;
    public Factor[] Factors;
  }

  public struct Factor {
    public string Name;
    public double Value, DamageAfter;
  }

  public struct Damage {
    public ulong CommandId;
    public uint SourceId, TargetId, TargetLife;
    public Cause Cause;
    public bool Fatal;
    public string Weapon, DamageType;
    public double Amount;
    /// <summary>The part of the amount that shields took.</summary>
    public double Shielded;
    /// <summary>Null where the game keeps health.</summary>
    public double? HealthLeft;
    public Vec3 Knockback;
  }

  public struct Healing {
    public ulong CommandId;
    public uint SourceId, TargetId, TargetLife;
    public string Weapon, Vital;
    public double Amount;
  }

  public struct ActorChange {
    public uint ActorId, Life;
    public AttributeValue[] Attributes;
    public TagCount[] Tags;
    public ItemInstance[] Items;
    public RunningEffect[] Effects;
    public ActionGrant[] Actions;
    /// <summary>Null unless it has changed.</summary>
    public string Equipped;
  }

  public struct AttributeValue {
    public string Attribute;
    public double Value;
  }

  public struct TagCount {
    public string Tag;
    public uint Count;
  }

  public struct RunningEffect {
    public ulong Handle;
    public string Effect;
    public uint Stacks;
    public long? EndsUs;
  }

  public struct ActionGrant {
    public string Action;
    public bool Granted;
  }

  public struct PoolChange {
    public string Pool;
    public uint Left;
  }

  public struct Problem {
    public uint ActorId;
    public ProblemKind Kind;
    public string Detail;
  }

  public struct Warning {
    public WarningKind Kind;
    public string Detail;
  }

  public struct Shot {
    public ulong CommandId;
    public uint ShooterId;
    public bool ImpactsOnly;
    public string Cue;
    public Vec3 Origin;
    public Recoil Recoil;
    public Impact[] Impacts;
    public Vec3[] Misses;
  }

  public struct Recoil {
    public double PitchDegrees, YawDegrees, RecoveryDegreesPerSecond;
  }

  public struct Impact {
    public Vec3 Point, Normal;
    public string Surface;
    public uint ActorId;
  }

  public struct Flight {
    public ulong ProjectileId;
    public FlightKind Kind;
    public uint OwnerId, CarrierId;
    public string Cue;
    public long TimeUs;
    public Vec3 Position, Velocity, Acceleration;
    public double Drag;
    public string Hitbox;
  }

  public struct AreaCue {
    public ulong AreaId;
    public uint OwnerId;
    public bool Ended;
    public string Cue;
    public long TimeUs, EndsUs;
    public Vec3 Center;
    public double Radius;
  }

  public struct Detonation {
    public ulong CommandId;
    public uint SourceId;
    public string Cue;
    public long TimeUs;
    public Vec3 Center;
    public double Radius;
  }

  public struct ActionCue {
    public ulong CommandId;
    public uint ActorId, ComboStep;
    public ActionPhase Phase;
    public string Action, Cue, Event;
    public long TimeUs;
  }

  public struct Reaction {
    public uint ActorId, SourceId;
    public string Tag;
    public Vec3 Direction;
  }

  public struct Death {
    public uint ActorId, Life, KillerId;
    public string Weapon;
    public uint[] AssistIds;
  }
}
