using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hindsight {
  // Copies a match's present result. Each struct is read in the order of hindsight.h, and to its end before any of its
  // parts, which take the same buffer.
  internal struct ResultReader {
    delegate int Getter(MatchHandle match, uint index, IntPtr fields, UIntPtr size);
    delegate int PartGetter(MatchHandle match, uint owner, uint index, IntPtr fields, UIntPtr size);

    readonly MatchHandle match;
    readonly StructBuffer buffer;

    internal ResultReader(MatchHandle match, StructBuffer buffer) {
      this.match = match;
      this.buffer = buffer;
    }

    // `code` is that of hindsight_wait, whose struct is in the buffer.
    internal void Read(int code, FrameResult result) {
      StructBuffer from = Checked(code);
      result.FrameIndex = from.ReadUInt64();
      result.TimeUs = from.ReadInt64();
      uint verdicts = from.ReadUInt32(), hits = from.ReadUInt32(), damages = from.ReadUInt32();
      uint shots = from.ReadUInt32(), problems = from.ReadUInt32(), changes = from.ReadUInt32();
      uint actions = (uint)from.ReadUInt64(), flights = from.ReadUInt32(), detonations = from.ReadUInt32();
      uint reactions = from.ReadUInt32(), deaths = from.ReadUInt32(), pools = from.ReadUInt32();
      uint warnings = from.ReadUInt32();
      result.StateDigest = from.ReadUInt64();
      uint heals = from.ReadUInt32(), areas = from.ReadUInt32();
      // Lambdas that capture nothing are made only once.
      Fill(result.Verdicts, verdicts, (reader, i) => reader.VerdictAt(i));
      Fill(result.Hits, hits, (reader, i) => reader.HitAt(i));
      Fill(result.Damages, damages, (reader, i) => ToDamage(reader.Get(Native.hindsight_get_damage, i)));
      Fill(result.Heals, heals, (reader, i) => ToHealing(reader.Get(Native.hindsight_get_healing, i)));
      Fill(result.Changes, changes, (reader, i) => reader.ChangeAt(i));
      Fill(result.Pools, pools, (reader, i) => ToPool(reader.Get(Native.hindsight_get_pool, i)));
      Fill(result.Problems, problems, (reader, i) => ToProblem(reader.Get(Native.hindsight_get_problem, i)));
      Fill(result.Warnings, warnings, (reader, i) => ToWarning(reader.Get(Native.hindsight_get_warning, i)));
      Fill(result.Shots, shots, (reader, i) => reader.ShotAt(i));
      Fill(result.Flights, flights, (reader, i) => ToFlight(reader.Get(Native.hindsight_get_flight, i)));
      Fill(result.Detonations, detonations, (reader, i) => ToBlast(reader.Get(Native.hindsight_get_detonation, i)));
      Fill(result.Areas, areas, (reader, i) => ToArea(reader.Get(Native.hindsight_get_area, i)));
      Fill(result.Actions, actions, (reader, i) => ToAction(reader.Get(Native.hindsight_get_action, i)));
      Fill(result.Reactions, reactions, (reader, i) => ToReaction(reader.Get(Native.hindsight_get_reaction, i)));
      Fill(result.Deaths, deaths, (reader, i) => ToDeath(reader.Get(Native.hindsight_get_death, i)));
    }

    StructBuffer Checked(int code) {
      Native.Check(code);
      return buffer.Restart();
    }

    StructBuffer Get(Getter get, uint index) => Checked(get(match, index, buffer.Address, StructBuffer.WholeSize));

    void Fill<T>(List<T> list, uint count, Func<ResultReader, uint, T> read) {
      list.Clear();
      for (uint i = 0; i < count; ++i) list.Add(read(this, i));
    }

    T[] Parts<T>(PartGetter get, uint owner, uint count, Func<StructBuffer, T> read) {
      T[] parts = count == 0 ? Array.Empty<T>() : new T[count];
      for (uint i = 0; i < count; ++i) {
        parts[i] = read(Checked(get(match, owner, i, buffer.Address, StructBuffer.WholeSize)));
      }
      return parts;
    }

    Verdict VerdictAt(uint index) {
      StructBuffer from = Get(Native.hindsight_get_verdict, index);
      var verdict = new Verdict {
        CommandId = from.ReadUInt64(), Outcome = (Outcome)from.ReadUInt32(), Limit = (RewindLimit)from.ReadUInt32(),
        AskedUs = from.ReadInt64(), UsedUs = from.ReadInt64(), AmmoLeft = from.ReadOptionalCount(),
        Detail = from.ReadText(), HalfAngleDegrees = from.ReadDouble(), PoolLeft = from.ReadOptionalCount(),
      };
      uint found = from.ReadUInt32(), hitboxes = from.ReadUInt32();
      verdict.Life = from.ReadUInt32();
      verdict.Clear = from.ReadUInt32() != 0;
      IntPtr saved = from.ReadPointer();
      if (saved != IntPtr.Zero) verdict.Saved = Native.Copy(saved, (UIntPtr)from.ReadUInt64());
      verdict.Found = Parts(Native.hindsight_get_found, index, found, ToFound);
      verdict.Hitboxes = Parts(Native.hindsight_get_hitbox, index, hitboxes, ToHitbox);
      int code = Native.hindsight_get_taken(match, index, buffer.Address, StructBuffer.WholeSize);
      if (code != (int)StatusCode.NotFound) verdict.Taken = ToItem(Checked(code));
      return verdict;
    }

    Hit HitAt(uint index) {
      StructBuffer from = Get(Native.hindsight_get_hit, index);
      return new Hit {
        CommandId = from.ReadUInt64(), SourceId = from.ReadUInt32(), TargetId = from.ReadUInt32(),
        TargetLife = from.ReadUInt32(), Cause = (Cause)from.ReadUInt32(), Pellet = (uint)from.ReadUInt64(),
        Weapon = from.ReadText(), Hitbox = from.ReadText(), Zone = from.ReadText(), Point = from.ReadVec3(),
        Normal = from.ReadVec3(), Distance = from.ReadDouble(), Damage = from.ReadDouble(), Knockback = from.ReadVec3(),
        Factors = Parts(Native.hindsight_get_factor, index, (uint)from.ReadUInt64(), ToFactor),
      };
    }

    ActorChange ChangeAt(uint index) {
      StructBuffer from = Get(Native.hindsight_get_change, index);
      var change = new ActorChange { ActorId = from.ReadUInt32(), Life = from.ReadUInt32() };
      uint attributes = from.ReadUInt32(), tags = from.ReadUInt32();
      uint items = from.ReadUInt32(), effects = from.ReadUInt32();
      change.Equipped = from.ReadText();
      change.Actions = Parts(Native.hindsight_get_grant, index, (uint)from.ReadUInt64(), ToGrant);
      change.Attributes = Parts(Native.hindsight_get_attribute, index, attributes, ToAttribute);
      change.Tags = Parts(Native.hindsight_get_tag, index, tags, ToTag);
      change.Items = Parts(Native.hindsight_get_item, index, items, ToItem);
      change.Effects = Parts(Native.hindsight_get_effect, index, effects, ToEffect);
      return change;
    }

    Shot ShotAt(uint index) {
      StructBuffer from = Get(Native.hindsight_get_shot, index);
      var shot = new Shot {
        CommandId = from.ReadUInt64(), ShooterId = from.ReadUInt32(), ImpactsOnly = from.ReadUInt32() != 0,
      };
      uint impacts = from.ReadUInt32(), misses = from.ReadUInt32();
      shot.Cue = from.ReadText();
      shot.Origin = from.ReadVec3();
      shot.Recoil = new Recoil {
        PitchDegrees = from.ReadDouble(), YawDegrees = from.ReadDouble(), RecoveryDegreesPerSecond = from.ReadDouble(),
      };
      shot.Impacts = Parts(Native.hindsight_get_impact, index, impacts, ToImpact);
      shot.Misses = new Vec3[misses];
      for (uint i = 0; i < misses; ++i) Native.Check(Native.hindsight_get_miss(match, index, i, out shot.Misses[i]));
      return shot;
    }

    static Found ToFound(StructBuffer from) => new Found {
      ActorId = from.ReadUInt32(), Life = from.ReadUInt32(), Hitbox = from.ReadText(), Surface = from.ReadText(),
      Point = from.ReadVec3(), Normal = from.ReadVec3(), Distance = from.ReadDouble(),
    };

    static PosedHitbox ToHitbox(StructBuffer from) => new PosedHitbox {
      Name = from.ReadText(), Zone = from.ReadText(), Shape = (Shape)from.ReadUInt64(), Center = from.ReadVec3(),
      A = from.ReadVec3(), B = from.ReadVec3(), Radius = from.ReadDouble(), HalfExtents = from.ReadVec3(),
      Rotation = from.ReadQuat(),
    };

    static ItemInstance ToItem(StructBuffer from) => new ItemInstance {
      Item = from.ReadText(), Count = (uint)from.ReadUInt64(), Rounds = from.ReadOptionalCount(),
      Durability = from.ReadOptionalAmount(),
    };

    static Factor ToFactor(StructBuffer from) =>
        new Factor { Name = from.ReadText(), Value = from.ReadDouble(), DamageAfter = from.ReadDouble() };

    static Damage ToDamage(StructBuffer from) => new Damage {
      CommandId = from.ReadUInt64(), SourceId = from.ReadUInt32(), TargetId = from.ReadUInt32(),
      TargetLife = from.ReadUInt32(), Cause = (Cause)from.ReadUInt32(), Fatal = from.ReadUInt64() != 0,
      Weapon = from.ReadText(), Amount = from.ReadDouble(), HealthLeft = from.ReadOptionalAmount(),
      Knockback = from.ReadVec3(), DamageType = from.ReadText(), Shielded = from.ReadDouble(),
    };

    static Healing ToHealing(StructBuffer from) => new Healing {
      CommandId = from.ReadUInt64(), SourceId = from.ReadUInt32(), TargetId = from.ReadUInt32(),
      TargetLife = (uint)from.ReadUInt64(), Weapon = from.ReadText(), Vital = from.ReadText(),
      Amount = from.ReadDouble(),
    };

    static ActionGrant ToGrant(StructBuffer from) =>
        new ActionGrant { Action = from.ReadText(), Granted = from.ReadUInt64() != 0 };

    static AttributeValue ToAttribute(StructBuffer from) =>
        new AttributeValue { Attribute = from.ReadText(), Value = from.ReadDouble() };

    static TagCount ToTag(StructBuffer from) => new TagCount { Tag = from.ReadText(), Count = (uint)from.ReadUInt64() };

    static RunningEffect ToEffect(StructBuffer from) => new RunningEffect {
      Handle = from.ReadUInt64(), Effect = from.ReadText(), Stacks = from.ReadUInt32(),
      EndsUs = from.ReadUInt32() != 0 ? (long?)null : from.ReadInt64(),
    };

    static PoolChange ToPool(StructBuffer from) =>
        new PoolChange { Pool = from.ReadText(), Left = (uint)from.ReadUInt64() };

    static Problem ToProblem(StructBuffer from) =>
        new Problem { ActorId = from.ReadUInt32(), Kind = (ProblemKind)from.ReadUInt32(), Detail = from.ReadText() };

    static Warning ToWarning(StructBuffer from) =>
        new Warning { Kind = (WarningKind)from.ReadInt64(), Detail = from.ReadText() };

    static Impact ToImpact(StructBuffer from) => new Impact {
      Point = from.ReadVec3(), Normal = from.ReadVec3(), Surface = from.ReadText(), ActorId = (uint)from.ReadUInt64(),
    };

    static Flight ToFlight(StructBuffer from) => new Flight {
      ProjectileId = from.ReadUInt64(), Kind = (FlightKind)from.ReadInt64(), OwnerId = from.ReadUInt32(),
      CarrierId = from.ReadUInt32(), Cue = from.ReadText(), TimeUs = from.ReadInt64(), Position = from.ReadVec3(),
      Velocity = from.ReadVec3(), Acceleration = from.ReadVec3(), Drag = from.ReadDouble(), Hitbox = from.ReadText(),
    };

    static AreaCue ToArea(StructBuffer from) => new AreaCue {
      AreaId = from.ReadUInt64(), OwnerId = from.ReadUInt32(), Ended = from.ReadUInt32() != 0, Cue = from.ReadText(),
      TimeUs = from.ReadInt64(), EndsUs = from.ReadInt64(), Center = from.ReadVec3(), Radius = from.ReadDouble(),
    };

    static Detonation ToBlast(StructBuffer from) => new Detonation {
      CommandId = from.ReadUInt64(), SourceId = (uint)from.ReadUInt64(), Cue = from.ReadText(),
      TimeUs = from.ReadInt64(), Center = from.ReadVec3(), Radius = from.ReadDouble(),
    };

    static ActionCue ToAction(StructBuffer from) => new ActionCue {
      CommandId = from.ReadUInt64(), ActorId = from.ReadUInt32(), Phase = (ActionPhase)from.ReadUInt32(),
      Action = from.ReadText(), Cue = from.ReadText(), Event = from.ReadText(), ComboStep = (uint)from.ReadUInt64(),
      TimeUs = from.ReadInt64(),
    };

    static Reaction ToReaction(StructBuffer from) => new Reaction {
      ActorId = from.ReadUInt32(), SourceId = from.ReadUInt32(), Tag = from.ReadText(), Direction = from.ReadVec3(),
    };

    static Death ToDeath(StructBuffer from) {
      var death = new Death {
        ActorId = from.ReadUInt32(), Life = from.ReadUInt32(), KillerId = from.ReadUInt32(),
        AssistIds = new uint[from.ReadUInt32()], Weapon = from.ReadText(),
      };
      IntPtr ids = from.ReadPointer();
      for (int i = 0; i < death.AssistIds.Length; ++i) {
        death.AssistIds[i] = unchecked((uint)Marshal.ReadInt32(ids, i * sizeof(uint)));
      }
      return death;
    }
  }
}
