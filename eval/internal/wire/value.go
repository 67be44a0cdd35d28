package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// Pack writes plain data for Unpack in another process of the same build. The copy is exact, which one by JSON or gob
// is not: they drop unexported fields, and infinities or the difference between nil and zero. The data must be
// free of cycles, interfaces, functions and channels.
func Pack[T any](value T) ([]byte, error) {
	var c copier
	c.value(reflect.ValueOf(&value).Elem())
	return c.data, c.err
}

// Unpack reads what Pack wrote of the same type.
func Unpack[T any](data []byte) (value T, err error) {
	c := copier{data: data, reading: true}
	c.value(reflect.ValueOf(&value).Elem())
	if c.err == nil && len(c.data) > 0 {
		c.err = errDamaged
	}
	return value, c.err
}

var errDamaged = errors.New("a message between processes is damaged")

// copier walks a value in the same way to write it and to read it.
type copier struct {
	data    []byte
	reading bool
	err     error
}

// number writes n, or reads the number that stands in its place.
func (c *copier) number(n uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.err = errDamaged
		return 0
	}
	c.data = c.data[size:]
	return n
}

func (c *copier) flag(set bool) bool {
	if set {
		return c.number(1) != 0
	}
	return c.number(0) != 0
}

func (c *copier) length(n int) int {
	length := c.number(uint64(n))
	if c.reading && length > uint64(len(c.data)) {
		c.err = errDamaged
		return 0
	}
	return int(length)
}

func (c *copier) value(v reflect.Value) {
	if !c.reading { // it may be shared, so the walk sets only a copy of it
		own := reflect.New(v.Type()).Elem()
		own.Set(v)
		v = own
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(c.flag(v.Bool()))
	case v.CanInt():
		v.SetInt(int64(c.number(uint64(v.Int()))))
	case v.CanUint():
		v.SetUint(c.number(v.Uint()))
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(c.number(math.Float64bits(v.Float()))))
	case kind == reflect.String:
		c.text(v)
	case kind == reflect.Array:
		c.items(v)
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			c.value(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()) // even if it is unexported
		}
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		if c.flag(!v.IsNil()) {
			c.contents(v)
		}
	default:
		c.err = fmt.Errorf("a %s cannot be sent to another process", v.Type())
	}
}

func (c *copier) text(v reflect.Value) {
	length := c.length(v.Len())
	if !c.reading {
		c.data = append(c.data, v.String()...)
		return
	}
	v.SetString(string(c.data[:length]))
	c.data = c.data[length:]
}

func (c *copier) items(v reflect.Value) {
	for i := range v.Len() {
		c.value(v.Index(i))
	}
}

// contents copies what a pointer, a slice or a map refers to.
func (c *copier) contents(v reflect.Value) {
	switch t := v.Type(); {
	case t.Kind() == reflect.Pointer:
		if c.reading {
			v.Set(reflect.New(t.Elem()))
		}
		c.value(v.Elem())
	case t.Kind() == reflect.Slice:
		if length := c.length(v.Len()); c.reading {
			v.Set(reflect.MakeSlice(t, length, length))
		}
		c.items(v)
	case c.reading:
		v.Set(reflect.MakeMap(t))
		for range c.length(0) {
			key := reflect.New(t.Key()).Elem()
			item := reflect.New(t.Elem()).Elem()
			c.value(key)
			c.value(item)
			v.SetMapIndex(key, item)
		}
	default:
		c.length(v.Len())
		for key, item := range v.Seq2() {
			c.value(key)
			c.value(item)
		}
	}
}
