using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Hindsight {
  // Native memory for one struct of hindsight.h, which is written or read field by field, in the header's order. It
  // needs no unsafe code, and once it has grown to the largest pose, writing allocates nothing.
  //
  // Every struct there is made of 8-byte fields and of pairs of 4-byte ones, so none has padding.
  internal sealed class StructBuffer : SafeHandle {
    const int Capacity = 256;
    internal static readonly UIntPtr WholeSize = (UIntPtr)Capacity;

    int cursor;
    // For the text and arrays that the struct points to. Outgrown blocks stay, since it may point into them.
    readonly List<IntPtr> blocks = new List<IntPtr>();
    int blockSize, blockUsed;
    byte[] utf8 = new byte[Capacity];

    internal StructBuffer() : base(IntPtr.Zero, true) {
      if (IntPtr.Size != sizeof(long)) throw new PlatformNotSupportedException("Hindsight needs a 64-bit process");
      SetHandle(Marshal.AllocHGlobal(Capacity));
    }

    public override bool IsInvalid => handle == IntPtr.Zero;
    internal IntPtr Address => handle;
    internal UIntPtr WrittenSize => (UIntPtr)cursor;

    protected override bool ReleaseHandle() {
      foreach (IntPtr block in blocks) Marshal.FreeHGlobal(block);
      Marshal.FreeHGlobal(handle);
      return true;
    }

    internal StructBuffer Restart() {
      cursor = 0;
      blockUsed = 0;
      return this;
    }

    // C would take the first zero for the end.
    internal static void CheckText(string text) {
      if (text != null && text.IndexOf('\0') >= 0) throw new ArgumentException("a name cannot hold a zero character");
    }

    internal static byte[] Terminated(string text) {
      CheckText(text ?? throw new ArgumentNullException(nameof(text)));
      return Encoding.UTF8.GetBytes(text + "\0");
    }

    internal StructBuffer UInt32(uint value) {
      Marshal.WriteInt32(handle, Advance(sizeof(uint)), unchecked((int)value));
      return this;
    }
    internal StructBuffer Int64(long value) {
      Marshal.WriteInt64(handle, Advance(sizeof(long)), value);
      return this;
    }
    internal StructBuffer UInt64(ulong value) => Int64(unchecked((long)value));
    internal StructBuffer Bool32(bool value) => UInt32(value ? 1U : 0U);
    internal StructBuffer Double(double value) => Int64(BitConverter.DoubleToInt64Bits(value));
    internal StructBuffer Vec3(Vec3 value) => Double(value.X).Double(value.Y).Double(value.Z);
    internal StructBuffer Quat(Quat value) => Double(value.X).Double(value.Y).Double(value.Z).Double(value.W);
    internal StructBuffer Text(string text) => Int64((long)CopyText(text));

    // Each of these writes a pointer, and then a count.
    internal StructBuffer Bytes(byte[] values) {
      if (values == null || values.Length == 0) return Int64(0).Int64(0);
      IntPtr copy = Reserve(values.Length);
      Marshal.Copy(values, 0, copy, values.Length);
      return Int64((long)copy).Int64(values.Length);
    }
    internal StructBuffer Floats(float[] values, int perItem) {
      if (values == null || values.Length == 0) return Int64(0).Int64(0);
      IntPtr copy = Reserve(checked(values.Length * sizeof(float)));
      Marshal.Copy(values, 0, copy, values.Length);
      return Int64((long)copy).Int64(values.Length / perItem);
    }
    internal StructBuffer UInt32s(uint[] values) {
      if (values == null) return Int64(0).Int64(0);
      IntPtr copy = Reserve(checked(values.Length * sizeof(uint)));
      for (int i = 0; i < values.Length; ++i) Marshal.WriteInt32(copy, i * sizeof(uint), unchecked((int)values[i]));
      return Int64((long)copy).Int64(values.Length);
    }
    internal StructBuffer Texts(string[] texts) {
      if (texts == null) return Int64(0).Int64(0);
      IntPtr pointers = Reserve(checked(texts.Length * IntPtr.Size));
      for (int i = 0; i < texts.Length; ++i) Marshal.WriteIntPtr(pointers, i * IntPtr.Size, CopyText(texts[i]));
      return Int64((long)pointers).Int64(texts.Length);
    }

    internal uint ReadUInt32() => unchecked((uint)Marshal.ReadInt32(handle, Advance(sizeof(uint))));
    internal long ReadInt64() => Marshal.ReadInt64(handle, Advance(sizeof(long)));
    internal ulong ReadUInt64() => unchecked((ulong)ReadInt64());
    internal double ReadDouble() => BitConverter.Int64BitsToDouble(ReadInt64());
    internal Vec3 ReadVec3() => new Vec3(ReadDouble(), ReadDouble(), ReadDouble());
    internal Quat ReadQuat() => new Quat(ReadDouble(), ReadDouble(), ReadDouble(), ReadDouble());
    internal IntPtr ReadPointer() => new IntPtr(ReadInt64());
    internal string ReadText() {
      IntPtr text = ReadPointer();
      return text == IntPtr.Zero ? null : Marshal.PtrToStringUTF8(text);
    }

    // In these, C has -1 for none.
    internal uint? ReadOptionalCount() {
      long value = ReadInt64();
      return value < 0 ? (uint?)null : (uint)value;
    }
    internal double? ReadOptionalAmount() {
      double value = ReadDouble();
      return value < 0 ? (double?)null : value;
    }

    int Advance(int size) {
      if (cursor % size != 0 || cursor + size > Capacity) throw new InvalidOperationException("a field is misplaced");
      cursor += size;
      return cursor - size;
    }

    IntPtr CopyText(string text) {
      if (text == null) return IntPtr.Zero;
      CheckText(text);
      int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
      if (utf8.Length < most) utf8 = new byte[most];
      int size = Encoding.UTF8.GetBytes(text, 0, text.Length, utf8, 0);
      utf8[size] = 0;
      IntPtr copy = Reserve(size + 1);
      Marshal.Copy(utf8, 0, copy, size + 1);
      return copy;
    }

    IntPtr Reserve(int size) {
      int aligned = checked(size + sizeof(long)) / sizeof(long) * sizeof(long);
      if (aligned > blockSize - blockUsed) {
        int larger = checked(2 * (blockSize + aligned));
        blocks.Add(Marshal.AllocHGlobal(larger));
        blockSize = larger;
        blockUsed = 0;
      }
      blockUsed += aligned;
      return blocks[blocks.Count - 1] + (blockUsed - aligned);
    }
  }
}
