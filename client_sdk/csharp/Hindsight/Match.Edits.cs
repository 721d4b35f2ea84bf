// The game server's own commands. They act on the command's actor in the present, so its times are not sent.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Hindsight {
  public sealed partial class Match {
    enum EditKind : uint {
      GiveItem = 1, TakeItem, ApplyEffect, RemoveEffect, RemoveEffectsByTag, AddTag, RemoveTag, SetAttributes, Heal,
      DealDamage, ResetRound, ExportActor, GrantAction, RevokeAction
    }

    const ulong HasRounds = 1, HasDurability = 2;

    public void GiveItem(Command command, string item, uint count = 1, uint? rounds = null, double? durability = null) {
      if (count == 0) throw new ArgumentOutOfRangeException(nameof(count), "at least one must be given");
      Edit(command, EditKind.GiveItem, item, count: count, rounds: rounds, durability: durability);
    }

    /// <summary>A count of 0 takes all.</summary>
    public void TakeItem(Command command, string item, uint count = 0, uint toActorId = 0) =>
        Edit(command, EditKind.TakeItem, item, toActorId, count);

    public void ApplyEffect(Command command, string effect, uint sourceId = 0) =>
        Edit(command, EditKind.ApplyEffect, effect, sourceId);

    public void RemoveEffect(Command command, string effect) => Edit(command, EditKind.RemoveEffect, effect);
    public void RemoveEffectsByTag(Command command, string tag) => Edit(command, EditKind.RemoveEffectsByTag, tag);
    public void AddTag(Command command, string tag) => Edit(command, EditKind.AddTag, tag);
    public void RemoveTag(Command command, string tag) => Edit(command, EditKind.RemoveTag, tag);
    public void GrantAction(Command command, string action) => Edit(command, EditKind.GrantAction, action);
    public void RevokeAction(Command command, string action) => Edit(command, EditKind.RevokeAction, action);
    public void ResetRound(Command command) => Edit(command, EditKind.ResetRound);
    public void ExportActor(Command command) => Edit(command, EditKind.ExportActor);

    public void Heal(Command command, double amount, string vital = null) =>
        Edit(command, EditKind.Heal, vital, amount: amount);

    public void DealDamage(Command command, double amount, string damageType = null, uint sourceId = 0) =>
        Edit(command, EditKind.DealDamage, damageType, sourceId, amount: amount);

    /// <summary>A level of 0 stays as it is.</summary>
    public void SetAttributes(Command command, IEnumerable<KeyValuePair<string, double>> values, uint level = 0) {
      var encoded = values.Select(pair => new { Name = StructBuffer.Terminated(pair.Key), pair.Value }).ToList();
      // No other thread's command may come in between.
      lock (gate) {
        Edit(command, EditKind.SetAttributes, level: level);
        using (Enter()) {
          foreach (var pair in encoded) Native.Check(Native.hindsight_add_attribute(handle, pair.Name, pair.Value));
        }
      }
    }

    void Edit(Command command, EditKind kind, string name = null, uint otherId = 0, uint count = 0, uint? rounds = null,
              uint level = 0, double amount = 0, double? durability = null) {
      using (Enter()) {
        buffer.UInt64(command.Id).UInt32(command.ActorId).UInt32((uint)kind);
        buffer.UInt64(Flag(rounds.HasValue, HasRounds) | Flag(durability.HasValue, HasDurability)).Text(name);
        buffer.UInt32(otherId).UInt32(count).UInt32(rounds ?? 0).UInt32(level).Double(amount).Double(durability ?? 0);
        Native.Check(Native.hindsight_add_edit(handle, buffer.Address, buffer.WrittenSize));
      }
    }
  }
}
