package ps

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"github.com/shirou/gopsutil/v4/process"
)

func memoryInfo(p *process.Process) any {
	m, err := p.MemoryInfoEx()
	if err != nil {
		return nil
	}
	// gopsutil puts the size of the data in Dirty. Linux counts no dirty pages here.
	return memoryClass.New(int(m.RSS), int(m.VMS), int(m.Shared), int(m.Text), int(m.Lib), int(max(m.Data, m.Dirty)), 0)
}

// childrenTimes reads the two fields of proc_pid_stat(5) that gopsutil leaves out.
func childrenTimes(p *process.Process) (user, system any) {
	const (
		ticksPerSecond = 100 // USER_HZ
		position       = 13  // Of cutime, counting from the field after the name.
	)
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Pid))
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) < position+2 {
		return nil, nil
	}
	read := func(field []byte) any {
		ticks, err := strconv.ParseFloat(string(field), 64)
		return orNone(ticks/ticksPerSecond, err)
	}
	return read(fields[position]), read(fields[position+1])
}
