//go:build !linux

package ps

import "github.com/shirou/gopsutil/v4/process"

func memoryInfo(p *process.Process) any {
	m, err := p.MemoryInfo()
	if err != nil {
		return nil
	}
	return memoryClass.New(int(m.RSS), int(m.VMS), nil, nil, nil, nil, nil)
}

func childrenTimes(*process.Process) (user, system any) { return nil, nil }
