// Spawns, poses and deaths.
using System;
using System.Text;

namespace Hindsight {
  public sealed partial class Match {
    const int FloatsPerBone = 7;
    const ulong HasAnimation = 1, HasHidden = 2, HasAim = 4;
    const ulong LayerHold = 1, LayerAdditive = 2, LayerHasRate = 4, LayerHasWeight = 8, LayerHasPhase = 16;

    public void AddDeath(uint actorId) {
      using (Enter()) Native.Check(Native.hindsight_add_death(handle, actorId));
    }

    public void AddDespawn(uint actorId) {
      using (Enter()) Native.Check(Native.hindsight_add_despawn(handle, actorId));
    }

    public void AddSpawn(Spawn spawn) {
      using (Enter()) {
        buffer.UInt32(spawn.ActorId).UInt32(spawn.Team).UInt32(spawn.Life).UInt32(spawn.Level);
        buffer.Text(spawn.Archetype).Bytes(spawn.Saved);
        Native.Check(Native.hindsight_add_spawn(handle, buffer.Address, buffer.WrittenSize));
      }
    }

    /// <summary>It allocates no managed memory, once the match has seen a pose as large.</summary>
    public void AddPose(ActorPose pose) {
      CheckPose(pose);
      bool hasAim = pose.AimPitchDegrees.HasValue || pose.AimYawDegrees.HasValue;
      using (Enter()) {
        buffer.UInt32(pose.ActorId).Bool32(pose.Teleported).Vec3(pose.Position).Quat(pose.Rotation);
        buffer.Floats(pose.Bones, FloatsPerBone).Bool32(pose.CarrierId.HasValue).UInt32(pose.CarrierId ?? 0);
        buffer.UInt64(Flag(pose.Animation != null, HasAnimation) | Flag(pose.Hidden != null, HasHidden) |
                      Flag(hasAim, HasAim));
        buffer.Double(pose.Scale ?? 0).Double(pose.FadeSeconds);
        buffer.Double(pose.AimPitchDegrees ?? 0).Double(pose.AimYawDegrees ?? 0).Texts(pose.Hidden);
        Native.Check(Native.hindsight_add_pose(handle, buffer.Address, buffer.WrittenSize));
        foreach (Layer layer in pose.Animation ?? Array.Empty<Layer>()) AddLayer(layer);
      }
    }

    /// <summary>Adds all that a Frame message holds.</summary>
    public void AddMessage(string frameJson) => AddMessage(Native.Json, Encoding.UTF8.GetBytes(frameJson));
    public void AddMessage(byte[] frame) => AddMessage(Native.Protobuf, frame);

    void AddMessage(int encoding, byte[] frame) {
      using (Enter()) Native.Check(Native.hindsight_add_message(handle, encoding, frame, Native.SizeOf(frame)));
    }

    // Before anything is added, so that no pose goes without some of its layers.
    static void CheckPose(ActorPose pose) {
      if (pose.Bones != null && pose.Bones.Length % FloatsPerBone != 0) {
        throw new ArgumentException("Bones must have seven numbers for each bone");
      }
      if (pose.Scale == 0) throw new ArgumentException("Scale cannot be 0");
      foreach (Layer layer in pose.Animation ?? Array.Empty<Layer>()) {
        StructBuffer.CheckText(layer.Clip);
        StructBuffer.CheckText(layer.BlendSpace);
        StructBuffer.CheckText(layer.Mask);
      }
    }

    void AddLayer(Layer layer) {
      buffer.Restart().Text(layer.Clip).Text(layer.BlendSpace).Text(layer.Mask);
      buffer.UInt64(Flag(layer.Hold, LayerHold) | Flag(layer.Additive, LayerAdditive) |
                    Flag(layer.Rate.HasValue, LayerHasRate) | Flag(layer.Weight.HasValue, LayerHasWeight) |
                    Flag(layer.Phase.HasValue, LayerHasPhase));
      buffer.Double(layer.TimeSeconds).Double(layer.Rate ?? 0).Double(layer.Weight ?? 0);
      buffer.Double(layer.DirectionDegrees).Double(layer.Speed).Double(layer.Phase ?? 0);
      Native.Check(Native.hindsight_add_layer(handle, buffer.Address, buffer.WrittenSize));
    }
  }
}
